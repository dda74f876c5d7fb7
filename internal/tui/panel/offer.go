package panel

import (
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
)

// offerDialog asks how to go on after a usage limit.
func (p *Panel) offerDialog(offer api.Offer) *dialog.Dialog {
	d := &dialog.Dialog{Title: i18n.OfferTitle.F(p.agent()), OnClose: p.sending(api.AnswerOffer{Offer: offer.ID})}
	if offer.Next != "" {
		d.Note = i18n.AgentsNote.String()
		p.opts.Session.Query(api.ListKit{}, func(reply api.Reply) { d.Note = format.SwitchNote(reply.Kit, offer.Next) })
		d.Items = append(d.Items, dialog.Item{
			Text: i18n.OfferContinue.F(format.Agent(offer.Next)), Run: p.sending(api.AnswerOffer{Offer: offer.ID, Agent: offer.Next}),
		})
	}
	d.Items = append(d.Items, dialog.Item{
		Text: i18n.OfferWait.F(i18n.Clock(offer.Resets)), Run: p.sending(api.AnswerOffer{Offer: offer.ID, Wait: true}),
	})
	return d
}
