//go:build unix

package process

import (
	"bytes"
	"io"
	"log/slog"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// Find returns those that are alive. With findNew it takes whatever no longer
// descends from its CLI for one, so that is for when no command is running.
func (d *Detached) Find(findNew bool) []Orphan {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.remembered()
	if len(before) == 0 && len(d.trees) == 0 {
		return nil
	}
	table := processTable()
	var roots []member
	for _, e := range table {
		if slices.Contains(before, e.member) {
			roots = append(roots, e.member)
		}
	}
	for tr := range d.trees {
		if findNew {
			roots = append(roots, tr.orphans(table, roots)...)
		}
	}
	if !slices.Equal(roots, before) {
		d.remember(roots)
	}
	var found []Orphan
	for _, root := range roots {
		found = append(found, Orphan{root.PID, commandOf(root.PID)})
	}
	return found
}

// orphans returns the tree's members that descend neither from its head nor from a known one, without their own descendants.
func (tr *tree) orphans(table []entry, known []member) (roots []member) {
	accounted := descendants(table, append(slices.Clip(known), tr.head))
	if !accounted[tr.head.PID] { // Once the CLI has gone, all its children look like orphans.
		return nil
	}
	marked := map[int]bool{}
	for _, e := range table {
		marked[e.PID] = !accounted[e.PID] && e.Since >= tr.head.Since && bytes.Contains(environOf(e.PID), tr.marker)
	}
	for _, e := range table {
		if marked[e.PID] && !marked[e.parent] {
			roots = append(roots, e.member)
		}
	}
	return roots
}

// descendants returns the ids of those of the roots that are alive, and of all below them.
func descendants(table []entry, roots []member) map[int]bool {
	children := map[int][]int{}
	var queue []int
	for _, e := range table {
		children[e.parent] = append(children[e.parent], e.PID)
		if slices.Contains(roots, e.member) {
			queue = append(queue, e.PID)
		}
	}
	found := map[int]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if pid := queue[0]; !found[pid] {
			found[pid], queue = true, append(queue, children[pid]...)
		}
	}
	return found
}

// Stop ends one of them, with all that it has started. It ignores any other process.
func (d *Detached) Stop(pid int) {
	for _, m := range d.remembered() {
		if m.PID == pid {
			(&tree{head: m, known: map[member]bool{m: true}}).end(nil)
		}
	}
}

// reaperScript waits for its input to end without a line, which means that its parent was killed.
const reaperScript = `read done || exec "$@"`

// startReaper leaves a shell waiting, which costs far less than a second tasuki would.
func (d *Detached) startReaper(tr *tree) (dismiss func()) {
	if d == nil || d.Reaper == nil {
		return func() {}
	}
	args := slices.Concat([]string{"-c", reaperScript, "tasuki-reaper"}, d.Reaper, []string{string(tr.marker), strconv.FormatInt(tr.head.Since, 10), d.File})
	cmd := exec.Command("/bin/sh", args...)
	cmd.Dir, cmd.SysProcAttr = "/", Independent()
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		slog.Debug("no reaper", "err", err)
		return func() {}
	}
	return func() {
		_, _ = io.WriteString(input, "\n")
		_ = cmd.Wait()
	}
}

// Reap ends a CLI whose parent was killed, and all its commands. The arguments are those that Detached gave.
func Reap(args []string) {
	if len(args) != 3 || !strings.HasPrefix(args[0], markerPrefix) {
		return
	}
	since, _ := strconv.ParseInt(args[1], 10, 64)
	tr := tree{marker: []byte(args[0]), head: member{Since: since}, known: map[member]bool{}, detached: &Detached{File: args[2]}}
	tr.quick = true
	tr.end(nil)
}
