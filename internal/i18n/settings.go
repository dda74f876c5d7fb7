package i18n

// What can be wrong in config.toml.
var (
	SettingsCharacter   = Text{"TOML does not take the character %U (%c) here; type a plain space, quote or sign in its place", "文字 %U (%c) はここでは使えません。半角の空白・引用符・記号に置き換えてください"}
	SettingsSyntax      = Text{"this is not valid TOML (%s)", "TOML として正しくありません (%s)"}
	SettingsUnknownKey  = Text{"unknown key %q", "%q というキーはありません"}
	SettingsMoveUp      = Text{"%q does not belong below [%s]; move it above the first table", "%q は [%s] の中には書けません。最初のテーブルより上に移してください"}
	SettingsMoveDown    = Text{"%q belongs below %s", "%q は %s の下に書いてください"}
	SettingsOrMisplaced = Text{"%s; if you mean the setting %q, move it above the first table", "%s。設定 %q のことであれば、最初のテーブルより上に移してください"}
	SettingsWrongName   = Text{"%s cannot be %q; it takes: %s", "%s に %q は指定できません。指定できる値: %s"}
	SettingsNearKey     = Text{"unknown key %q; did you mean %q?", "%q というキーはありません。%q のことですか?"}
	SettingsNearName    = Text{"%s cannot be %q; did you mean %q? It takes: %s", "%s に %q は指定できません。%q のことですか? 指定できる値: %s"}
	SettingsWrongType   = Text{"%s must be %s", "%s には%sを指定してください"}
	SettingsFullMode    = Text{`mode cannot be "full" here; choose it for one session with --mode full or /mode`, `設定ファイルでは mode に "full" を指定できません。--mode full か /mode でセッションごとに選んでください`}
	SettingsNoCommand   = Text{"%s needs a command, or an adapter (%s)", "%s には command か adapter (%s) の指定が必要です"}
	SettingsAgentName   = Text{"%q cannot name an agent; use letters, digits, - and _, and each name once", "%q はエージェント名に使えません。文字・数字・-・_ を使い、同じ名前は 1 回だけ定義してください"}
	SettingsProject     = Text{"%q has to be a project's folder, in quotes and from / or ~/", "%q にはプロジェクトのフォルダを / か ~/ から引用符つきで書いてください"}
	SettingsEnvName     = Text{"%q cannot name an environment variable", "%q は環境変数の名前に使えません"}
	SettingsKeyName     = Text{"%q is not the name of a key", "%q はキーの名前として正しくありません"}
	SettingsKeyIsText   = Text{"%q cannot be the key of %s, since it could then not be typed; add ctrl+ or alt+", "%q を %s に割り当てると、その文字を入力できなくなります。ctrl+ か alt+ を付けてください"}
	SettingsKeyTwice    = Text{"%q is given to both %s and %s; keep it for one", "%q が %s と %s の両方に割り当てられています。どちらか一方にしてください"}
	SettingsKeySends    = Text{`%q is the only key that sends; give send another, as in send = ["ctrl+s"]`, `%q は送信に使う唯一のキーです。send = ["ctrl+s"] のように send に別のキーを割り当ててください`}
	SettingsCommandLine = Text{
		`%s: there is no program %q; to pass arguments, write a list, as in ["touch", "file"] or ["sh", "-c", "a shell line"]`,
		`%s: %q というプログラムはありません。引数を渡すには ["touch", "file"] や ["sh", "-c", "シェルのコマンド"] のようにリストで書いてください`,
	}

	SettingsText   = Text{"text in quotes", "引用符で囲んだ文字列"}
	SettingsBool   = Text{"true or false", " true か false "}
	SettingsNumber = Text{"a whole number from %d to %d", " %d から %d までの整数"}
	SettingsList   = Text{`a list of text, such as ["a", "b"]`, `文字列のリスト (例: ["a", "b"]) `}
	SettingsTable  = Text{"a table", "テーブル"}
)
