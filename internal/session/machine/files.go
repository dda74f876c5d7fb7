package machine

import (
	"fmt"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// reduceFiles takes the inputs from an undo, a commit, a merge, a move or a set-up, whose work the runner does.
func (m *Machine) reduceFiles(in Input) {
	switch in := in.(type) {
	case FilesTaken:
		m.takeFiles(in.Last)
	case FilesReleased:
		if m.blocked == api.FilesInUse {
			m.blocked = m.afterFiles
		}
	case Undone:
		m.undone(in)
	case Merged:
		m.merged(in.Conflicts)
	case ConflictsBrought:
		m.own, m.afterFiles = &ownPrompt{text: PromptResolve}, api.NothingToSend
	case GitWorkDone:
		for _, r := range in.Records {
			m.recordAgent(r)
		}
	case SetupPrinted:
		m.record(chat.Record{Type: chat.RecordText, Ref: m.setup.seq, Text: in.Text})
	case SetupEnded:
		m.setupEnded(in)
	case Moved:
		m.moved(in)
	}
}

// CheckIdle returns nil if the files can be taken now, and otherwise the reason why not.
func (m *Machine) CheckIdle() error {
	switch hold := m.hold(); {
	case m.access == api.ReadOnly:
		return i18n.StoreNewer.Err()
	case hold == api.NotOpen:
		return i18n.SessionNotLoaded.Err()
	case hold == api.TurnRunning, hold == api.FilesInUse, m.closing:
		return i18n.SessionBusy.Err()
	default:
		return nil
	}
}

func (m *Machine) takeFiles(last int64) {
	if err := m.CheckIdle(); err != nil {
		m.refuse(err)
		return
	}
	if last >= 0 && last != m.state.Last {
		m.refuse(i18n.SessionPlanStale.Err())
		return
	}
	m.dropOffer()
	m.blocked, m.afterFiles = api.FilesInUse, m.blocked
}

func (m *Machine) undone(in Undone) {
	if m.afterFiles == api.AfterFailure { // The follow-ups were meant for what has been undone.
		m.holdQueue()
		m.afterFiles, m.failure = api.NothingToSend, nil
	}
	conversation := in.Record.Undo.Conversation
	m.record(in.Record)
	if conversation {
		m.conversationUndone()
	}
	if len(in.Message) > 0 {
		m.do(GiveBack{in.Client, in.Message})
	}
	if in.Part || !conversation && len(in.Paths) > 0 {
		m.notice(chat.Notice{Kind: chat.NoticeUndone, Detail: shortList(in.Paths), Hunk: in.Part})
	}
	if in.Recovered {
		m.notice(chat.Notice{Kind: chat.NoticeUndoFinished})
	}
}

func (m *Machine) merged(conflicts []string) {
	if len(conflicts) > 0 {
		m.notice(chat.Notice{Kind: chat.NoticeConflict, Detail: shortList(conflicts)})
	} else {
		m.notice(chat.Notice{Kind: chat.NoticeMerged, Detail: m.state.Base})
	}
}

// shortList names the first paths of any number, for a notice.
func shortList(paths []string) string {
	const most = 40
	if len(paths) > most {
		return fmt.Sprintf("%s, … (+%d)", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}

func (m *Machine) moved(in Moved) {
	if in.Place == m.state.Place && m.afterFiles != api.FolderGone {
		return
	}
	m.endRun()
	m.record(chat.Record{Type: chat.RecordMove, Place: &in.Place})
	m.notice(chat.Notice{Kind: chat.NoticeMoved, Detail: in.Place.Dir})
	m.trust, m.failure, m.afterFiles = in.Trust, nil, api.NothingToSend
}
