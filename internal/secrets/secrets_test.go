package secrets

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The keys here are put together at run time, so that no scanner takes them for real ones.
const random = "q7Zk2Wm9Xp4Lr8Tv3Nc6Hb1Jd5Fg0SyAeUiOwQxM"

var (
	heading = "-----BEGIN OPENSSH " + "PRIVATE KEY-----"
	footing = strings.Replace(heading, "BEGIN", "END", 1)
	key     = heading + "\n" + random + random[:24] + "\n" + random + "+/\nZm9v==\n" + footing
)

const env = "\ufeffexport DB_PASSWORD='p4$s w0rd' # old\r\nSESSION = \"f3a9c1d07be24c58\" # \"hex\"\r\n# OLD=Zx8Qw2Er5Ty7Ui\r\n" +
	"ADMIN_PASSWORD=SummerHoliday2031\nHOOK=https://db1a2b3c4d5e.example.com/in/a1b2c3d4e5f6g7?x=1\n" +
	"NODE_ENV=development-local\nMODEL=claude-opus-4-20250514\nAPI_KEY=your-api-key-here\nSHORT=a1b2c3d4\nAPP=MyShoppingApp\n"

func masker() *Masker {
	return New(map[string]string{"api/.env.local": env, ".env.example": "KEY=e9x8a7m6p5l4e3", "notes.txt": "KEY=n9o8t7e6s5x4y3"})
}

func TestSecretsAreMasked(t *testing.T) {
	// In each, the secret stands between « and ».
	for _, marked := range []string{
		"use «sk-ant-api03-" + random + "» for it", "«sk-" + random + "»", "-«xai-" + random + "»", `"a\n«ghp_` + random + `»"`,
		"«AKIA" + "Q7ZK2WM9XP4LR8TV»", "?key=«AIza" + random + "»&a", "«xoxb-" + "1234567890-abcdefghij»",
		"«eyJ" + random + ".eyJ" + random + "." + random + "».", "https://hooks.slack.com/services/«T01/B02/" + random + "»",
		`curl -H "Authorization: Bearer «` + random + `»" https://example.com`, "authorization: bearer «abc.def-123456=»",
		"Authorization: Basic «dXNlcjpwYXNz»", "-H 'X-Api-Key: «" + random + "»'", "aws_secret_access_key = «" + random + "»",
		`{"password": "«` + random + `»"}`, "postgres://app:«hunter2»@db:5432/shop", "redis://:«p@ss»@db", "https://a:«%40b»@example.com",
		heading + "\n«" + random + "\nZm9v==»\n" + footing, heading + `\n«` + random + `\n` + random + `»\n` + footing,
		"+" + heading + "\n«+" + random + "\n+" + random + "»\n+" + footing, heading + "\r\n     2→«" + random + "\r\n     3→" + random + "»",
		"SESSION=«f3a9c1d07be24c58» and x«Zx8Qw2Er5Ty7Ui»x", "«SummerHoliday2031»", "https://db1a2b3c4d5e.example.com/in/«a1b2c3d4e5f6g7»",
	} {
		want, count := "", 0
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			if i%2 == 1 {
				part, count = Placeholder, count+1
			}
			want += part
		}
		got, n := masker().Mask(strings.NewReplacer("«", "", "»", "").Replace(marked))
		if again, more := masker().Mask(got); got != want || n != count || again != got || more != 0 {
			t.Errorf("got %q (%d, then %d), want %q (%d)", got, n, more, want, count)
		}
	}
}

func TestOrdinaryTextIsUntouched(t *testing.T) {
	for _, text := range []string{
		"commit 3f786850e387550fdab836ed7e6dc881de23001b", "id 01a2d654-42bc-7ef1-ac0a-5eae0335f028", "h1:" + random + "=", "toolu_01" + random,
		`"integrity": "sha512-` + random + `=="`, "sk-learn-is-not-the-name-of-it", "task-" + random, "npm_config_global_prefix_path", "hf_hub_download_with_retries",
		"Bearer authentication is used", "Bearer $TOKEN", "Bearer YOUR_ACCESS_TOKEN", "password = computeSha256Digest(input)", "secret: config.auth2.v1secret",
		"postgres://%s:%s@%s/db", "https://${USER}:${PASSWORD}@host", "https://example.com:8080/a@b", "ssh://git@example.com:22", "cache_key = " + random,
		`const begin, end = "` + heading + `", "` + footing + `"`, "-----BEGIN CERTIFICATE-----\n" + random + "\n-----END CERTIFICATE-----",
		"development-local claude-opus-4-20250514 your-api-key-here a1b2c3d4 MyShoppingApp e9x8a7m6p5l4e3 n9o8t7e6s5x4y3",
	} {
		if got, n := masker().Mask(text); got != text || n != 0 {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestOurOwnSourceIsUntouched(t *testing.T) {
	files := 0
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if extension := filepath.Ext(path); err != nil || extension != ".go" && extension != ".sum" || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "e2e") {
			return err
		}
		text, err := os.ReadFile(path)
		files++
		if _, n := masker().Mask(string(text)); n > 0 || LooksSecret(path, string(text)) {
			t.Errorf("%s has %d secrets", path, n)
		}
		return err
	})
	if err != nil || files < 100 {
		t.Errorf("read %d files: %v", files, err)
	}
}

func TestAValueIsFoundWhereverItStands(t *testing.T) {
	m := masker()
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"a", " ", "日", "\\", "-", "://", ":", "@", "=", ".", "\n", "eyJ", "Bearer ", "secret", heading, footing, random, "f3a9c1d07be24c58",
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		got, n := m.Mask(text)
		if strings.Contains(got, "f3a9c1d07be24c58") || strings.Count(got, Placeholder) != n || strings.ToValidUTF8(got, "") != got {
			t.Errorf("%q became %q (%d)", text, got, n)
		}
	})
}

func TestLooksSecret(t *testing.T) {
	for want, names := range map[bool]string{
		true:  ".env api/.env.production .ENV.local prod.env deploy/id_ed25519 tls/server.KEY config/secrets.yml credentials.json prod.tfvars",
		false: ".env.example .env.local.sample env.go id_ed25519.pub secrets.go secrets.example.yml key.go credentials_test.py README.md",
	} {
		for name := range strings.FieldsSeq(names) {
			if LooksSecret(name, "") != want {
				t.Errorf("%s: want %t", name, want)
			}
		}
	}
	if !LooksSecret("deploy", key) || !LooksSecret("deploy", "+"+strings.ReplaceAll(key, "\n", "\n+")) || LooksSecret("pem.go", heading) {
		t.Error("a private key is not told from its heading")
	}
}

func BenchmarkMask(b *testing.B) {
	source, err := os.ReadFile("shapes.go")
	if err != nil {
		b.Fatal(err)
	}
	for name, piece := range map[string]string{
		"code": string(source), "one word": "sk-", "addresses": "a://b:", "names": "secret=", "headings": heading, "tokens": "eyJaaaaaaaaaa.", "keys": key + "\n",
		"blanks": "secret" + strings.Repeat(" ", 1<<20),
	} {
		b.Run(name, func(b *testing.B) {
			m, text := masker(), strings.Repeat(piece, 100<<20/len(piece))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				m.Mask(text)
			}
		})
	}
}
