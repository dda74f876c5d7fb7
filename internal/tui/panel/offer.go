package panel

import (
	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
)

// offerDialog asks how to go on after a usage limit, or once paid usage has begun.
func (p *Panel) offerDialog(offer api.Offer) *dialog.Dialog {
	d := &dialog.Dialog{Title: i18n.OfferTitle.F(p.agent()), OnClose: p.sending(api.AnswerOffer{Offer: offer.ID})}
	stay := p.sending(api.AnswerOffer{Offer: offer.ID, Stay: true})
	if offer.Model != "" {
		d.Title = i18n.OfferModelTitle.F(p.agent(), cells.Line(offer.Model))
	}
	if offer.Instead != "" {
		d.Items = append(d.Items, dialog.Item{Text: i18n.OfferModel.F(p.agent(), cells.Line(offer.Instead)), Run: stay})
	}
	if offer.Next != "" {
		d.Note = i18n.AgentsNote.String()
		p.opts.Session.Query(api.ListKit{}, func(reply api.Reply) { d.Note = format.SwitchNote(reply.Kit, offer.Next) })
		d.Items = append(d.Items, dialog.Item{
			Text: i18n.OfferContinue.F(format.Agent(offer.Next)), Run: p.sending(api.AnswerOffer{Offer: offer.ID, Agent: offer.Next}),
		})
	}
	if offer.Paid {
		d.Title = i18n.OfferPaidTitle.F(p.agent())
		d.Items = append(d.Items, dialog.Item{Text: i18n.OfferPay.F(p.agent()), Run: stay})
		return d
	}
	d.Items = append(d.Items, dialog.Item{
		Text: i18n.OfferWait.F(i18n.Clock(offer.Resets)), Run: p.sending(api.AnswerOffer{Offer: offer.ID, Wait: true}),
	})
	return d
}
