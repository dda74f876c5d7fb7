package standin

import (
	"cmp"
	"net/http"
	"time"
)

// What a made-up subscription has used of its shorter and its longer window. Both last until Server.Resets.
const (
	ShortQuota = 12
	LongQuota  = 67
)

// UseShortQuota changes what Codex is told of its shorter window.
func (s *Server) UseShortQuota(percent int) { s.shortQuota.Store(int64(percent)) }

// Require gives Codex's organisation a requirements.toml, which a subscription for a business fetches.
func (s *Server) Require(toml string) { s.requirements.Store(toml) }

// routeQuota answers Codex, if its chatgpt_base_url is the URL with "/backend-api", and Grok.
func (s *Server) routeQuota(mux *http.ServeMux) {
	const week = 7 * 24 * time.Hour
	window := func(percent int, length time.Duration) object {
		return object{"used_percent": percent, "limit_window_seconds": int(length.Seconds()), "reset_after_seconds": 7200, "reset_at": s.Resets.Unix()}
	}
	limit := func(primary, secondary object) object {
		return object{"allowed": true, "limit_reached": false, "primary_window": primary, "secondary_window": secondary}
	}
	mux.HandleFunc("GET /backend-api/wham/usage", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, object{
			"plan_type": "plus", "rate_limit": limit(window(cmp.Or(int(s.shortQuota.Load()), ShortQuota), 5*time.Hour), window(LongQuota, week)),
			"additional_rate_limits": []object{{"limit_name": "Spark", "metered_feature": "spark", "rate_limit": limit(window(100, week), nil)}},
		})
	})
	mux.HandleFunc("GET /backend-api/wham/config/bundle", func(w http.ResponseWriter, _ *http.Request) {
		layer := object{"id": "policy", "name": "The policy", "contents": s.requirements.Load()}
		writeJSON(w, http.StatusOK, object{"requirements_toml": object{"enterprise_managed": []object{layer}}})
	})
	mux.HandleFunc("GET /grok/v1/billing", func(w http.ResponseWriter, _ *http.Request) {
		period := object{"start": s.Resets.Add(-week).Format(time.RFC3339), "end": s.Resets.Format(time.RFC3339)}
		writeJSON(w, http.StatusOK, object{"config": object{"creditUsagePercent": LongQuota, "currentPeriod": period}})
	})
}
