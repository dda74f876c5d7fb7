package cli

import (
	"fmt"

	"tasuki/internal/i18n"
	"tasuki/internal/tui/format"
)

// kitTableWidth keeps the table within a usual terminal.
const kitTableWidth = 78

// printKit shows what each agent has of the user's kit in this folder.
func (p *program) printKit() {
	k := p.manager.ProjectKit()
	if len(k.Pieces) == 0 {
		return
	}
	sharing := i18n.ShareOff
	if k.Sharing.Files {
		sharing = i18n.ShareOn
	}
	fmt.Println(gradeOK, column(i18n.DoctorKit.String(), 10)+sharing.String())
	for _, line := range format.KitTable(k, p.manager.AgentNames(), kitTableWidth) {
		fmt.Println(" ", line)
	}
}
