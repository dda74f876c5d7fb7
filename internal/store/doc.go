// Package store keeps everything that tasuki writes: each session's journal and
// outbox, the search index, trust and grants.
// docs/storage.md gives the format and the guarantees.
package store
