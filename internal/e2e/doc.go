// Package e2e tests the built binary as a person would use it: in a terminal or
// a pipe, on the pinned CLIs, against the stand-in model. The packages below it
// are what those tests, the demo and the benchmark are made of.
package e2e
