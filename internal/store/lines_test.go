package store

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"time"

	"tasuki/internal/chat"
)

// fill gives every exported field below v a value that is not zero.
func fill(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(1_800_000_000, 5).UTC()))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field)
			}
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case v.Kind() == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key)
		fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case v.Kind() == reflect.String:
		v.SetString("<請求書>\u2028\x1b\xff")
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func TestALineIsReadAsTheStandardLibraryReadsIt(t *testing.T) {
	var full chat.Record
	fill(reflect.ValueOf(&full).Elem())
	full.Type = chat.RecordState
	var written bytes.Buffer
	check(t, encode(&written, full))

	for _, line := range []string{
		written.String(),
		`{"V":1,"Seq":2,"TYPE":"title","text":"first","text":"second","later":{"field":[null]},"todos":null}`,
		`{"v":1,"seq":2,"type":"title","text":"` + "\xff" + ` \ud83d \ud83d\ude00"}`,
	} {
		var want chat.Record
		check(t, json.Unmarshal([]byte(line), &want))
		got := decode([]byte(line), 0)
		same(t, "damaged", got.damaged, false)
		same(t, "the record", got.Record, want)
	}
}

func TestRecordsFromYieldsOnlyTheWantedTypes(t *testing.T) {
	s := begin(t, newStore(t), project).fill(3 * pageBytes)
	from := s.records[9].Seq
	isStart := func(of chat.RecordType) bool { return of == chat.RecordTurnStart }
	want := slices.DeleteFunc(slices.Clone(s.records), func(r chat.Record) bool { return r.Seq < from || !isStart(r.Type) })
	same(t, "the records", collect(s.done().RecordsFrom(from, isStart)), want)
}

func TestRecordsFromDoesNotCountALineThatWasCutShort(t *testing.T) {
	f := begin(t, newStore(t), project).done()
	write(t, f.Path(journalFile), `{"v":1,"seq":1,"type":"reply","text":"cut sho`+"\n"+`{"v":1,"seq":1,"type":"turn_start"}`+"\n")
	found := collect(f.RecordsFrom(0, func(of chat.RecordType) bool { return of == chat.RecordTurnStart }))
	same(t, "the turns", len(found), 1)
}

func TestOnlyAWholeLineTakesUpItsSeq(t *testing.T) {
	for line, want := range map[string]int64{
		`{"v":1,"seq":7,"type":"title","text":"cut sho`: 0,
		`{"v":1,"seq":7,"type":"title"}{"v":1,"seq":8}`: 0,
		`{"v":1,"seq":7,"type":"title","text":{}}`:      7,
		`{"v":1,"seq":7,"type":"of_a_later_release"}`:   7,
	} {
		e := decode([]byte(line+"\n"), 0)
		same(t, line, []any{e.Seq, e.damaged}, []any{want, true})
	}
}
