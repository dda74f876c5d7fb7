// Package contract holds every adapter to the comments of package agents. One
// table of rows runs on each real CLI, pinned, against the stand-in model.
//
// A CLI's file has its entry and the rows that are for it alone. To run one row:
//
//	go test ./internal/e2e/contract -run TestGrok/resume
package contract
