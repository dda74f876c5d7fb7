package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

const indexFile = "index-v1.db"

// With secure_delete, a deleted session's words leave the file.
const indexSchema = `
PRAGMA secure_delete = ON;
PRAGMA page_size = 16384;
CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, size, updated, seq, offset, undone) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (id TEXT, offset INTEGER, words BLOB);
CREATE INDEX IF NOT EXISTS passages_by_session ON passages (id, offset);
`

// An index is a transaction on the search index.
type index struct{ tx *sql.Tx }

// withIndex runs work on the index's file, and once more on a new one if that is
// damaged: it holds nothing that the journals do not. The caller has its lock.
func (s *Store) withIndex(path string, work func(index) error) error {
	use := func() error {
		// This stops at an unreadable file, and gives a new one our mode.
		file, err := s.disk.openToWrite(path)
		if err != nil {
			return err
		}
		file.Close()
		return transact("file:"+url.PathEscape(filepath.ToSlash(path)), work)
	}
	err := use()
	if indexDamaged(err) {
		os.Remove(path + "-journal")
		if err = s.disk.retry(func() error { return os.Remove(path) }); err == nil {
			err = use()
		}
	}
	if err != nil && !IsUnreadable(err) {
		return i18n.StoreIndex.Err(path, err)
	}
	return err
}

var errBadRow = errors.New("bad row")

func indexDamaged(err error) bool {
	failure, fromSQLite := errors.AsType[*sqlite.Error](err)
	if !fromSQLite {
		return errors.Is(err, errBadRow)
	}
	code := failure.Code() & 0xff
	return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || code == sqlite3.SQLITE_ERROR
}

func transact(database string, work func(index) error) error {
	db, err := sql.Open("sqlite", database)
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(indexSchema); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(index{tx}); err != nil {
		_ = tx.Rollback() // the error that matters is work's
		return err
	}
	return tx.Commit()
}

func (x index) exec(query string, args ...any) error {
	_, err := x.tx.Exec(query, args...)
	return err
}

// each runs a query on a JSON array of ids, and calls row once each of its rows is in the columns.
func (x index) each(query string, ids []string, columns []any, row func()) error {
	list, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	rows, err := x.tx.Query(query, string(list))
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

// A mark says how far a session has been indexed.
type mark struct {
	size, updated int64       // the journal's, once it has all been indexed
	from          chat.Cursor // where its last passage begins
	undone        string      // the spans that were left out
}

func (x index) marks(ids []string) (map[string]mark, error) {
	var (
		marks = make(map[string]mark, len(ids))
		id    string
		m     mark
	)
	return marks, x.each(`SELECT s.id, size, updated, seq, offset, undone FROM json_each(?) CROSS JOIN sessions s ON s.id = value`, ids,
		[]any{&id, &m.size, &m.updated, &m.from.Seq, &m.from.Offset, &m.undone}, func() { marks[id] = m })
}

func (x index) setMark(id string, m mark) error {
	return x.exec(`REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?)`, id, m.size, m.updated, m.from.Seq, m.from.Offset, m.undone)
}

func (x index) put(id string, offset int64, p *passage) error {
	return x.exec(`INSERT INTO passages VALUES (?, ?, ?)`, id, offset, p.Bytes())
}

// drop removes a session's passages from an offset on.
func (x index) drop(id string, offset int64) error {
	return x.exec(`DELETE FROM passages WHERE id = ? AND offset >= ?`, id, offset)
}

func (x index) passages(ids []string, visit func(id string, words []byte)) error {
	var (
		id    string
		words sql.RawBytes
	)
	return x.each(`SELECT p.id, words FROM json_each(?) CROSS JOIN passages p ON p.id = value`, ids,
		[]any{&id, &words}, func() { visit(id, words) })
}

// others returns the sessions that the index has besides these.
func (x index) others(ids []string) (others []string, err error) {
	var id string
	err = x.each(`SELECT id FROM sessions WHERE id NOT IN (SELECT value FROM json_each(?))`, ids,
		[]any{&id}, func() { others = append(others, id) })
	return others, err
}

func (x index) remove(id string) error {
	return errors.Join(x.drop(id, 0), x.exec(`DELETE FROM sessions WHERE id = ?`, id))
}

func (s *Store) unindex(id string) error {
	if absent(filepath.Join(s.dir, indexFile)) {
		return nil
	}
	return s.briefly(indexFile, func(path string) error {
		return s.withIndex(path, func(x index) error { return x.remove(id) })
	})
}
