package secrets

import (
	"path"
	"slices"
	"strings"
)

func baseName(name string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
}

// isExample reports whether a file's name says that it holds no real values.
func isExample(base string) bool {
	words := splitAt(base, ".-_")
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"}, word)
	})
}

// IsEnvFile reports whether a path names a file such as .env or .env.production, and not an example of one.
func IsEnvFile(name string) bool {
	base := baseName(name)
	return (strings.HasPrefix(base, ".env") || strings.HasSuffix(base, ".env")) && !isExample(base)
}

// LooksSecret reports whether a file is one to give by its name only: its name is that of
// a file of secrets, or it holds a private key. The content may be a diff, or empty if it is not known.
func LooksSecret(name, content string) bool {
	const (
		names = `.netrc _netrc .pgpass .pypirc .npmrc .htpasswd .git-credentials .vault-token .dev.vars .s3cfg .boto credentials
			kubeconfig id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk`
		extensions = `.pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .keytab .ovpn .tfvars .tfstate .secret .secrets`
		// A stem counts only with one of the extensions in data.
		stems = `secret secrets credentials client_secret service-account service_account serviceaccount`
		data  = `.json .yml .yaml .toml .ini .txt .properties .conf .xml`
	)
	base := baseName(name)
	extension := path.Ext(base)
	stem, _, _ := strings.Cut(strings.TrimPrefix(base, "."), ".")
	listed := func(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
	byName := listed(names, base) || listed(extensions, extension) || listed(stems, stem) && listed(data, extension)
	return IsEnvFile(name) || byName && !isExample(base) || holdsPrivateKey(content)
}

func holdsPrivateKey(content string) bool {
	const begin = "-----BEGIN"
	for at := 0; ; {
		next := strings.Index(content[at:], begin)
		if next < 0 {
			return strings.Contains(content, "PuTTY-User-Key-File-") && strings.Contains(content, "\nPrivate-Lines: ")
		}
		at += next + len(begin)
		if keyBlock(content, at).end > 0 {
			return true
		}
	}
}
