package agents

import "testing"

func TestTooOld(t *testing.T) {
	info := Info{Oldest: "2.1.197"}
	for version, want := range map[string]bool{
		"2.1.196": true, "2.1.99": true, "2.0.900": true, "1.9": true, "2.1.196-beta.3": true,
		"2.1.197": false, "2.1.197-rc.1": false, "2.1.1000": false, "2.10.0": false, "10.0.0": false,
		"": false, "nightly": false, "0.0.0": false,
	} {
		if got := info.TooOld(version); got != want {
			t.Errorf("TooOld(%q) = %t, want %t", version, got, want)
		}
	}
	if (Info{}).TooOld("0.1.0") {
		t.Error("an agent with no oldest version has one that is too old")
	}
}
