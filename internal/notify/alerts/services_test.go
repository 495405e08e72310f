package alerts

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/mail"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/config"
	"facelive/internal/notify/outbox"
	"facelive/internal/testkit"
)

const title = `Zoë <b>李</b> *x* \n Bcc: x@example.com`

var (
	picture = []byte("\xff\xd8\xff\xe0 a face")
	awkward = message{ID: "1", Title: strings.Replace(title, " Bcc", "\r\nBcc", 1), Text: "Seen.", Link: "https://faces.example/#/activity?sighting=1", Picture: picture}
)

func outcome(err error) outbox.Outcome {
	failure, _ := errors.AsType[outbox.Failure](err)
	return failure.Outcome
}

func TestARealNtfy(t *testing.T) {
	t.Parallel()
	program, err := exec.LookPath(cmp.Or(os.Getenv("FACELIVE_NTFY"), "ntfy"))
	if err != nil {
		t.Skip("ntfy is not installed; `make test` installs it, or FACELIVE_NTFY gives its path")
	}
	for _, attachments := range []string{t.TempDir(), ""} {
		free := must(net.Listen("tcp", "127.0.0.1:0"))
		free.Close()
		d := config.Destination{Service: config.Ntfy, Server: "http://" + free.Addr().String(), Topic: "door"}
		server := exec.CommandContext(t.Context(), program, "serve", "--config", testkit.File(t, t.TempDir(), "server.yml", []byte("{}")),
			"--listen-http", free.Addr().String(), "--base-url", d.Server, "--attachment-cache-dir", attachments)
		require.NoError(t, server.Start())
		t.Cleanup(func() { _ = server.Wait() }) // it has been killed
		require.Eventually(t, func() bool { return send(t.Context(), d, awkward) == nil }, 20*time.Second, 50*time.Millisecond)
		get := func(address string) []byte {
			response := must(http.Get(address))
			defer response.Body.Close()
			return must(io.ReadAll(response.Body))
		}
		var got struct {
			Title, Message, Click string
			Attachment            struct{ URL string }
		}
		require.NoError(t, json.Unmarshal(get(d.Server+"/door/json?poll=1"), &got))
		assert.Equal(t, []string{title, awkward.Link}, []string{got.Title, got.Click})
		if attachments == "" {
			assert.Contains(t, got.Message, "did not take the picture")
		} else {
			assert.Equal(t, picture, get(got.Attachment.URL))
		}
	}
}

func TestTelegramAndPushover(t *testing.T) {
	t.Parallel()
	requests, answers := make(chan *http.Request, 1), make(chan int, 1)
	server := serving(t, func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, r.ParseMultipartForm(1<<20))
		requests <- r
		w.WriteHeader(<-answers)
		fmt.Fprintf(w, `{"ok": true, "status": 1, "description": %q, "parameters": {"retry_after": 7}}`, r.URL.Path+r.FormValue("token"))
	})
	try := func(d config.Destination, m message, status int) (*http.Request, error) {
		answers <- status
		d.Server = server
		err := send(t.Context(), d, m)
		assert.NotContains(t, fmt.Sprint(err), "hunter2")
		return <-requests, err
	}
	telegram, pushover := config.Destination{Service: config.Telegram, Token: "1:hunter2", Chat: "-5"}, config.Destination{Service: config.Pushover, Token: "hunter2", UserKey: "ukey"}
	r := must(try(telegram, awkward, 200))
	assert.Equal(t, "/bot1:hunter2/sendPhoto", r.URL.Path)
	assert.Equal(t, map[string][]string{"chat_id": {"-5"}, "caption": {title + "\nSeen.\n" + awkward.Link}}, r.MultipartForm.Value)
	assert.Equal(t, picture, must(io.ReadAll(must(r.MultipartForm.File["photo"][0].Open()))))
	assert.Equal(t, "/bot1:hunter2/sendMessage", must(try(telegram, message{Title: "x"}, 200)).URL.Path)
	_, err := try(telegram, awkward, 429)
	assert.Equal(t, outbox.Failure{Reason: err.Error(), Outcome: outbox.Away, Wait: 7 * time.Second}, err)

	r = must(try(pushover, awkward, 200))
	assert.Equal(t, []string{"/1/messages.json", "ukey", title, awkward.Link}, []string{r.URL.Path, r.FormValue("user"), r.FormValue("title"), r.FormValue("url")})
	assert.Len(t, r.MultipartForm.File["attachment"], 1)
	assert.Len(t, []rune(must(try(pushover, message{Title: strings.Repeat("李", 300)}, 200)).FormValue("title")), 250)
	for status, want := range map[int]outbox.Outcome{307: outbox.Refused, 400: outbox.Refused, 429: outbox.Refused, 500: outbox.Away} {
		_, err := try(pushover, awkward, status)
		assert.Equal(t, want, outcome(err), status)
	}
}

// mailbox answers each recipient with the code that their name is, if it is one.
type mailbox chan []byte

func (mailbox) AuthMechanisms() []string             { return []string{sasl.Plain} }
func (mailbox) Mail(string, *smtp.MailOptions) error { return nil }
func (mailbox) Reset()                               {}
func (mailbox) Logout() error                        { return nil }

func (mailbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		if password != "hunter2" {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (mailbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	if code := map[string]int{"450": 450, "550": 550}[to[:3]]; code != 0 {
		return &smtp.SMTPError{Code: code, Message: "no"}
	}
	return nil
}

func (m mailbox) Data(r io.Reader) error {
	m <- must(io.ReadAll(r))
	return nil
}

func TestEmail(t *testing.T) {
	t.Parallel()
	box, listener := make(mailbox, 9), must(net.Listen("tcp", "127.0.0.1:0"))
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	server.AllowInsecureAuth = true
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	defer server.Close()
	try := func(to, password, security string) error {
		return send(t.Context(), config.Destination{
			Service: config.Email, Server: listener.Addr().String(), Security: security, Username: "me", Password: password, From: "me@example.com", To: config.Words{to + "@example.com"},
		}, awkward)
	}
	require.NoError(t, try("ada", "hunter2", "none"))
	text := string(<-box)
	letter := must(mail.ReadMessage(strings.NewReader(text)))
	assert.Equal(t, title, must(new(mime.WordDecoder).DecodeHeader(letter.Header.Get("Subject"))))
	assert.Empty(t, letter.Header.Get("Bcc"))
	assert.Contains(t, text, base64.StdEncoding.EncodeToString(picture))
	assert.Contains(t, text, "faces.example/#/activity")

	assert.Equal(t, outbox.Refused, outcome(try("550", "hunter2", "none")))
	assert.Equal(t, outbox.Refused, outcome(try("ada", "wrong", "none")))
	assert.ErrorContains(t, try("450", "hunter2", "none"), "cannot take it now")
	assert.ErrorContains(t, try("ada", "hunter2", "starttls"), "STARTTLS", "it never falls back to no encryption")
}
