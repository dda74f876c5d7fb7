package store

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"tasuki/internal/i18n"
)

const (
	indexFile = "index-v1.db"

	// A passage's rowid is its session's number followed by this many bits of its
	// own, so that a match names its session and a session's rows are one range.
	rowBits = 24
)

// Both kinds of secure delete are on, so that a deleted session's text leaves the file.
const indexSchema = `
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS sessions (
	number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, size INTEGER NOT NULL DEFAULT -1, updated INTEGER NOT NULL DEFAULT 0,
	seq INTEGER NOT NULL DEFAULT 0, offset INTEGER NOT NULL DEFAULT 0, row INTEGER NOT NULL DEFAULT 0, undone TEXT NOT NULL DEFAULT '');
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(text, tokenize = 'trigram case_sensitive 1', columnsize = 0);
INSERT INTO passages (passages, rank) SELECT 'secure-delete', 1 WHERE NOT EXISTS (SELECT 1 FROM passages_config WHERE k = 'secure-delete');
`

// An index is the open search index, inside a transaction.
type index struct {
	db      *sql.DB
	tx      *sql.Tx
	pending int // bytes of text since the last commit
}

// withIndex runs work on the index, and once more on a new one if that is
// damaged: it holds nothing that the journals do not. The caller has its lock.
func (s *Store) withIndex(path string, work func(*index) error) error {
	err := s.useIndex(path, work)
	if indexDamaged(err) {
		os.Remove(path + "-journal")
		if err = s.disk.retry(func() error { return os.Remove(path) }); err == nil {
			err = s.useIndex(path, work)
		}
	}
	if _, fromSQLite := errors.AsType[*sqlite.Error](err); fromSQLite {
		return i18n.StoreIndex.Err(path, err)
	}
	return err
}

func indexDamaged(err error) bool {
	failure, fromSQLite := errors.AsType[*sqlite.Error](err)
	if !fromSQLite {
		return errors.Is(err, errBadRow)
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT:
		return true
	default:
		return false
	}
}

var errBadRow = errors.New("bad row")

func (s *Store) useIndex(path string, work func(*index) error) error {
	// This stops at an unreadable file, and gives a new one our mode.
	file, err := s.disk.openToWrite(path)
	if err != nil {
		return err
	}
	file.Close()
	x := &index{}
	if x.db, err = sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))); err != nil {
		return err
	}
	defer x.db.Close()
	x.db.SetMaxOpenConns(1)
	if _, err = x.db.Exec(indexSchema); err != nil {
		return err
	}
	if x.tx, err = x.db.Begin(); err != nil {
		return err
	}
	if err := work(x); err != nil {
		_ = x.tx.Rollback() // the error that matters is work's
		return err
	}
	return x.tx.Commit()
}

func (x *index) commit() error {
	if err := x.tx.Commit(); err != nil {
		return err
	}
	tx, err := x.db.Begin()
	if err == nil {
		x.tx, x.pending = tx, 0
	}
	return err
}

func (x *index) exec(query string, args ...any) error {
	_, err := x.tx.Exec(query, args...)
	return err
}

// each runs a query, and calls row once each of its rows is in the columns.
func (x *index) each(query string, args, columns []any, row func()) error {
	rows, err := x.tx.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return errors.Join(errBadRow, err)
		}
		row()
	}
	return rows.Err()
}

// indexed says which journal a session's passages were made from.
type indexed struct{ number, size, updated int64 }

func (x *index) sessions() (map[string]indexed, error) {
	var (
		all = map[string]indexed{}
		id  string
		row indexed
	)
	return all, x.each(`SELECT id, number, size, updated FROM sessions`, nil,
		[]any{&id, &row.number, &row.size, &row.updated}, func() { all[id] = row })
}

// matching returns the numbers of the sessions that hold a phrase.
func (x *index) matching(phrase string) (map[int64]bool, error) {
	var (
		numbers = map[int64]bool{}
		rowid   int64
	)
	return numbers, x.each(`SELECT rowid FROM passages WHERE passages MATCH ?`, []any{phrase},
		[]any{&rowid}, func() { numbers[rowid>>rowBits] = true })
}

// progress is where a session's indexing goes on from: a record, and the row that its text begins.
type progress struct {
	Cursor
	row    int64
	undone string // the spans that were left out
}

// progress adds the session if it is new.
func (x *index) progress(id string) (number int64, p progress, err error) {
	err = x.each(`INSERT INTO sessions (id) VALUES (?) ON CONFLICT (id) DO UPDATE SET size = -1 RETURNING number, seq, offset, row, undone`,
		[]any{id}, []any{&number, &p.Seq, &p.Offset, &p.row, &p.undone}, func() {})
	return number, p, err
}

func (x *index) advance(number int64, p progress) error {
	return x.exec(`UPDATE sessions SET seq = ?, offset = ?, row = ?, undone = ? WHERE number = ?`, p.Seq, p.Offset, p.row, p.undone, number)
}

func (x *index) finish(row indexed) error {
	return x.exec(`UPDATE sessions SET size = ?, updated = ? WHERE number = ?`, row.size, row.updated, row.number)
}

func (x *index) put(number, row int64, folded string) error {
	x.pending += len(folded)
	return x.exec(`INSERT INTO passages (rowid, text) VALUES (?, ?)`, number<<rowBits+row, withShortWords(folded))
}

// drop removes a session's passages from a row on.
func (x *index) drop(number, row int64) error {
	return x.exec(`DELETE FROM passages WHERE rowid >= ? AND rowid < ?`, number<<rowBits+row, (number+1)<<rowBits)
}

func (x *index) remove(number int64) error {
	if err := x.drop(number, 0); err != nil {
		return err
	}
	return x.exec(`DELETE FROM sessions WHERE number = ?`, number)
}

func (s *Store) unindex(id string) error {
	if absent(filepath.Join(s.dir, indexFile)) {
		return nil
	}
	return s.briefly(indexFile, func(path string) error {
		return s.withIndex(path, func(x *index) error {
			sessions, err := x.sessions()
			if row, known := sessions[id]; known && err == nil {
				return x.remove(row.number)
			}
			return err
		})
	})
}
