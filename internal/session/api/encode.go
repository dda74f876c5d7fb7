package api

import (
	"encoding/json"
	"reflect"

	"tasuki/internal/i18n"
)

// remote lists the commands that can go to a host.
var remote = []Command{
	Configure{}, Send{}, Warm{}, Resume{}, Interrupt{}, Stop{}, LeaveRunning{}, TakeBack{},
	Switch{}, AnswerOffer{}, Answer{}, DelegatePlan{}, GetOpinions{}, Compact{}, RunCommand{}, PreviewHandoff{},
	SetMode{}, SetModel{}, SetTrust{}, ListPermissions{}, Revoke{}, Rename{}, LoggedIn{}, StopTask{},
	FindDetached{}, StopDetached{}, Move{}, Sync{}, SaveElsewhere{}, Abandon{}, ShowDiff{}, PlanUndo{},
	PlanRedo{}, Undo{}, PlanMerge{}, Merge{}, Resolve{}, Revert{}, PlanCommit{}, Commit{}, DraftText{},
	PlanPull{}, NameBranch{}, OpenPull{}, FindPull{}, ReadFeedback{},
	ShareKit{}, ShareServer{}, ProbeServers{}, AddFolder{}, RemoveFolder{}, SendHandoff{}, BeginNative{}, EndNative{},
}

// An Encoded command is one on its way to a host.
type Encoded struct {
	Name string
	Body json.RawMessage
}

// Encode names a command by its type.
func Encode(c Command) (Encoded, error) {
	body, err := json.Marshal(c)
	return Encoded{reflect.TypeOf(c).Name(), body}, err
}

// Decode is the reverse of Encode.
func (e Encoded) Decode() (Command, error) {
	for _, known := range remote {
		if kind := reflect.TypeOf(known); kind.Name() == e.Name {
			c := reflect.New(kind)
			err := json.Unmarshal(e.Body, c.Interface())
			return c.Elem().Interface().(Command), err
		}
	}
	return nil, i18n.SessionUnknownCommand.Err(e.Name)
}
