package process

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestTheCLIEndsWhenTasukiIsKilled(t *testing.T) {
	const asParent = "TASUKI_TEST_PARENT"
	if os.Getenv(asParent) != "" {
		p := start(t, shell("echo $$; exec sleep 100"))
		_ = p.Read(func(line []byte) { fmt.Println(string(line)) })
		return
	}
	parent := exec.Command(os.Args[0], "-test.run", t.Name())
	parent.Env = []string{asParent + "=1", "PATH=/usr/bin:/bin"}
	output, err := parent.StdoutPipe()
	if err == nil {
		err = parent.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var pid int
	_, err = fmt.Fscan(output, &pid)
	_ = parent.Process.Kill()
	_ = parent.Wait()
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(30 * time.Second); alive(pid); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %d lives on", pid)
		}
	}
}
