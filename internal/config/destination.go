package config

import (
	"cmp"
	"net"
	"net/mail"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Destination is described in [Sample].
type Destination struct {
	Name     string `json:"name"`
	Service  string `json:"service"`
	Server   string `json:"server"`
	Topic    string `json:"topic,omitempty"`
	Token    string `json:"token,omitempty"`
	Chat     string `json:"chat,omitempty"`
	UserKey  string `json:"user_key,omitempty" yaml:"user_key"`
	Security string `json:"security,omitempty"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
	From     string `json:"from,omitempty"`
	To       Words  `json:"to,omitempty"`
}

// The values of [Destination.Service].
const (
	Ntfy     = "ntfy"
	Telegram = "telegram"
	Pushover = "pushover"
	Email    = "email"
)

// ID stands for its name.
func (d Destination) ID() string { return digest("destination", strings.ToLower(d.Name)) }

// Key is its place in the outbox. It changes with the recipient, so that what waits goes to nobody else.
func (d Destination) Key() string {
	return digest(d.ID(), d.Server, d.Topic, d.Chat, d.UserKey, strings.Join(d.To, ","))
}

// Secrets returns the settings that are never shown, by their keys.
func (d *Destination) Secrets() map[string]*string {
	return map[string]*string{"token": &d.Token, "user_key": &d.UserKey, "password": &d.Password}
}

var (
	ntfyTopic     = regexp.MustCompile(`^[\w-]{1,64}$`)
	telegramToken = regexp.MustCompile(`^\d+:[\w-]+$`)
	telegramChat  = regexp.MustCompile(`^(-?\d+|@\w+)$`)
	pushoverKey   = regexp.MustCompile(`^[A-Za-z0-9]{30}$`)
)

// Check tidies it, fills in its server, and drops the settings that its service has no use for.
func (d *Destination) Check() error {
	for _, text := range []*string{&d.Service, &d.Server, &d.Topic, &d.Token, &d.Chat, &d.UserKey, &d.Security, &d.Username, &d.From} {
		*text = strings.TrimSpace(*text)
	}
	given := *d
	*d = Destination{Service: strings.ReplaceAll(strings.ToLower(given.Service), "-", ""), Server: given.Server}
	check := map[string]func(Destination) error{Ntfy: d.takeNtfy, Telegram: d.takeTelegram, Pushover: d.takePushover, Email: d.takeEmail}[d.Service]
	if check == nil {
		return Mistake{"service", "service should be ntfy, telegram, pushover or email"}
	}
	d.Name = cmp.Or(given.Name, d.Service)
	return cmp.Or(tidyName(&d.Name), check(given))
}

func (d *Destination) tidyServer(usual string) error {
	if d.Server = cmp.Or(d.Server, usual); !strings.Contains(d.Server, "://") {
		d.Server = "https://" + d.Server
	}
	u, err := url.Parse(d.Server)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || strings.ContainsAny(d.Server, "@?# ") {
		return Mistake{"server", "the server should be like " + usual + " or http://192.0.2.5:8080, with no password or token in it"}
	}
	d.Server = strings.TrimRight(u.String(), "/")
	return nil
}

func (d *Destination) takeNtfy(given Destination) error {
	d.Topic, d.Token, d.Username, d.Password = strings.Trim(given.Topic, "/"), given.Token, given.Username, given.Password
	switch {
	case strings.Contains(d.Topic, "/"): // its server is not guessed from that, since a face would go there
		return Mistake{"topic", "give only the topic's name here, and the part before it as the server"}
	case !ntfyTopic.MatchString(d.Topic):
		return Mistake{"topic", "the topic should be 1 to 64 plain letters, digits, _ and -"}
	case d.Token != "" && !plainWord.MatchString(d.Token):
		return Mistake{"token", "an ntfy token is one word that starts with tk_"}
	case d.Token != "" && d.Username != "":
		return Mistake{"token", "give a token, or a user and a password, but not both"}
	}
	err := d.tidyServer("https://ntfy.sh")
	if strings.Count(d.Server, "/") > 2 { // ntfy shows the two as one address
		d.Server = strings.TrimSuffix(d.Server, "/"+d.Topic)
	}
	return err
}

func (d *Destination) takeTelegram(given Destination) error {
	d.Token, d.Chat = strings.TrimPrefix(given.Token, "bot"), strings.ReplaceAll(given.Chat, "−", "-")
	switch {
	case !telegramToken.MatchString(d.Token):
		return Mistake{"token", "the token should be as @BotFather gave it: digits, a colon, and then letters"}
	case !telegramChat.MatchString(d.Chat):
		return Mistake{"chat", "the chat should be its number, such as 123456789 or -1001234567890, or a channel's @name"}
	}
	return d.tidyServer("https://api.telegram.org")
}

func (d *Destination) takePushover(given Destination) error {
	d.Token, d.UserKey = given.Token, given.UserKey
	switch {
	case !pushoverKey.MatchString(d.Token):
		return Mistake{"token", "the token should be the 30 letters and digits of your Pushover application"}
	case !pushoverKey.MatchString(d.UserKey):
		return Mistake{"user_key", "the user key should be the 30 letters and digits on your Pushover dashboard"}
	}
	return d.tidyServer("https://api.pushover.net")
}

func (d *Destination) takeEmail(given Destination) error {
	d.Username, d.Password = given.Username, given.Password
	if !strings.Contains(d.Server, "://") {
		d.Server = "smtp://" + d.Server
	}
	u, err := url.Parse(strings.TrimRight(d.Server, "/"))
	if err != nil || u.Hostname() == "" || u.User != nil || u.Path != "" || u.Scheme != "smtp" && u.Scheme != "smtps" {
		return Mistake{"server", "the server should be like smtp.example.com or smtp.example.com:587"}
	}
	if d.Security = strings.ToLower(given.Security); d.Security == "ssl" || d.Security == "" && (u.Port() == "465" || u.Scheme == "smtps") {
		d.Security = "tls"
	}
	d.Security = cmp.Or(d.Security, "starttls")
	usualPort := map[string]string{"starttls": "587", "tls": "465", "none": "25"}[d.Security]
	port, host := cmp.Or(u.Port(), usualPort), strings.ToLower(u.Hostname())
	_, errPort := strconv.ParseUint(port, 10, 16)
	switch {
	case usualPort == "":
		return Mistake{"security", "security should be starttls, tls or none"}
	case errPort != nil:
		return Mistake{"server", "the server's port should be a number up to 65535"}
	case d.Password != "" && d.Username == "":
		return Mistake{"username", "give the user that goes with the password"}
	case d.Security == "none" && d.Username != "" && host != "localhost" && !net.ParseIP(host).IsLoopback():
		return Mistake{"security", "a password is not sent to another machine unencrypted; choose starttls or tls"}
	}
	d.Server = net.JoinHostPort(host, port)
	return d.takeAddresses(given)
}

func (d *Destination) takeAddresses(given Destination) error {
	plain := strings.NewReplacer("mailto:", "", ";", ",", "\n", ",", "\u00a0", " ")
	to, err := mail.ParseAddressList(strings.Trim(plain.Replace(strings.Join(given.To, ",")), ", "))
	if err != nil || len(to) == 0 {
		return Mistake{"to", "give one or more addresses such as ada@example.com, with commas between them"}
	}
	for _, address := range to {
		d.To = append(d.To, strings.Trim((&mail.Address{Address: address.Address}).String(), "<>"))
	}
	d.From = plain.Replace(cmp.Or(given.From, d.Username))
	if _, err := mail.ParseAddress(d.From); err != nil {
		return Mistake{"from", "give the sender's address, such as facelive@example.com"}
	}
	return nil
}
