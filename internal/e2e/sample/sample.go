// Package sample is the scene of `make demo` and of the README's picture: a
// small repository with a failing test, and a script that works on it.
package sample

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"tasuki/internal/e2e/rig"
	"tasuki/internal/e2e/standin"
)

const invoice = `# total PRICE COUNT prints what is owed in cents, with 10% tax.
total() {
  echo $(( $1 * 110 / 100 * $2 ))
}
`

const test = `. ./invoice.sh
got=$(total 199 10)
if [ "$got" != 2189 ]; then
  echo "FAIL: total 199 10 = $got, want 2189"
  exit 1
fi
echo "ok: total 199 10 = $got"
`

// A Demo is a world whose project is the sample, and the model that it talks to.
type Demo struct {
	*rig.World
	model *standin.Server
}

// Start makes the repository and starts the model.
func Start() (*Demo, error) {
	var scenario script
	model := standin.Start(scenario.reply)
	world, err := rig.NewWorld(model.URL)
	if err != nil {
		model.Close()
		return nil, err
	}
	world.Dir = filepath.Join(world.Home, "shop")
	scenario.dir.Store(world.Dir)
	d := &Demo{world, model}
	if err := d.makeRepository(); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Demo) makeRepository() error {
	if err := errors.Join(d.WriteHome("shop/invoice.sh", invoice), d.WriteHome("shop/test.sh", test)); err != nil {
		return err
	}
	for _, args := range [][]string{{"init", "-q", "-b", "fix/invoice"}, {"add", "."}, {"commit", "-qm", "Add invoices"}} {
		git := exec.Command("git", args...)
		git.Dir, git.Env = d.Dir, d.Env
		if out, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args[0], err, out)
		}
	}
	return nil
}

// Close ends the model and removes the world.
func (d *Demo) Close() {
	if err := d.World.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	d.model.Close()
}
