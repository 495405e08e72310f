package alerts

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/textproto"
	"slices"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"facelive/internal/config"
	"facelive/internal/notify/outbox"
)

func sendEmail(ctx context.Context, d config.Destination, m message) error {
	letter, errLetter := letterOf(d, m)
	client, errClient := mailClient(ctx, d)
	if err := errors.Join(errLetter, errClient); err != nil {
		return outbox.Failure{Reason: err.Error(), Outcome: outbox.Refused}
	}
	err := client.DialAndSendWithContext(ctx, letter)
	if err == nil || letter.IsDelivered() { // a failed farewell must not send it twice
		return nil
	}
	var code int
	if reply, is := errors.AsType[*textproto.Error](err); is {
		code = reply.Code
	} else if sending, is := errors.AsType[*mail.SendError](err); is {
		code = sending.ErrorCode()
	}
	switch {
	case code >= 500:
		return outbox.Failure{Reason: "the server refused it (" + err.Error() + "); check this destination's settings", Outcome: outbox.Refused}
	case code >= 400:
		return errors.New("the server cannot take it now (" + err.Error() + ")")
	case ctx.Err() != nil:
		err = ctx.Err()
	}
	return errors.New("the server cannot be used (" + err.Error() + "); check its address, its port and its encryption")
}

func letterOf(d config.Destination, m message) (*mail.Msg, error) {
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	letter.Subject(strings.ReplaceAll(m.Title, "=?", "=\u200b?")) // or a name that looks encoded would be decoded
	letter.SetMessageIDWithValue(m.ID + "@facelive")              // the same on every try
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(mail.TypeTextPlain, m.Title+"\n"+m.Text+"\n"+m.Link)
	err := errors.Join(letter.From(d.From), letter.To(d.To...))
	if err == nil && m.Picture != nil {
		err = letter.EmbedReader(pictureName, bytes.NewReader(m.Picture))
	}
	return letter, err
}

func mailClient(ctx context.Context, d config.Destination) (*mail.Client, error) {
	host, digits, _ := net.SplitHostPort(d.Server) // it has been checked
	port, _ := strconv.Atoi(digits)
	dial, policy := new(net.Dialer).DialContext, mail.NoTLS
	switch d.Security {
	case "tls":
		dial = new(tls.Dialer).DialContext
	case "starttls":
		policy = mail.TLSMandatory
	}
	options := []mail.Option{mail.WithPort(port), mail.WithTLSPolicy(policy), mail.WithDialContextFunc(func(_ context.Context, network, address string) (net.Conn, error) {
		connection, err := dial(ctx, network, address)
		if err == nil { // the library heeds a context only while it dials
			context.AfterFunc(ctx, func() { connection.Close() })
		}
		return connection, err
	})}
	if d.Username != "" {
		options = append(options, mail.WithSMTPAuthCustom(&login{to: d}))
	}
	return mail.NewClient(host, options...)
}

// login uses PLAIN, or LOGIN where only that is offered. The library's own choice takes a connection that it did not dial for unencrypted.
type login struct {
	smtp.Auth
	to config.Destination
}

func (l *login) Start(server *smtp.ServerInfo) (string, []byte, error) {
	onLoopback := l.to.Security == "none" // the settings allow it nowhere else
	l.Auth = smtp.PlainAuth("", l.to.Username, l.to.Password, server.Name, onLoopback)
	if !slices.Contains(server.Auth, "PLAIN") {
		l.Auth = smtp.LoginAuth(l.to.Username, l.to.Password, server.Name, onLoopback)
	}
	return l.Auth.Start(server)
}
