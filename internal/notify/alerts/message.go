package alerts

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"strings"
	"time"

	"github.com/google/uuid"

	"facelive/internal/config"
	"facelive/internal/notify/outbox"
)

// message is plain text, and no service is asked to read markup in it. Link and Picture may be empty.
type message struct {
	ID, Title, Text, Link string
	Time                  time.Time
	Picture               []byte // JPEG
}

const pictureName = "face.jpg"

var services = map[string]func(context.Context, config.Destination, message) error{
	config.Ntfy: sendNtfy, config.Telegram: sendTelegram, config.Pushover: sendPushover, config.Email: sendEmail,
}

// send makes one try. Its error holds no secret, even if the server repeats one.
func send(ctx context.Context, d config.Destination, m message) error {
	ctx, cancel := context.WithTimeout(ctx, outbox.Patience)
	defer cancel()
	m.Title = oneLine(m.Title)
	err := services[d.Service](ctx, d, m)
	if err == nil {
		return nil
	}
	failure, _ := errors.AsType[outbox.Failure](err)
	failure.Reason = err.Error()
	_, botSecret, _ := strings.Cut(d.Token, ":") // the colon may come back escaped
	for _, secret := range []string{d.Token, botSecret, d.UserKey, d.Password} {
		if secret != "" {
			failure.Reason = strings.ReplaceAll(failure.Reason, secret, "***")
		}
	}
	failure.Reason = cut(oneLine(failure.Reason), 300)
	return failure
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// cut shortens a text to so many characters.
func cut(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Test sends a destination one alert, at once and only once. Its picture is a green square, and nobody's face.
func Test(ctx context.Context, d config.Destination, baseURL string) error {
	square := image.NewRGBA(image.Rect(0, 0, 160, 160))
	draw.Draw(square, square.Rect, image.NewUniform(color.RGBA{47, 214, 154, 255}), image.Point{}, draw.Src)
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, square, nil); err != nil {
		return err
	}
	m := message{ID: uuid.NewString(), Title: "A test from facelive", Text: "The green square stands for a face.", Time: time.Now(), Picture: picture.Bytes()}
	if baseURL != "" {
		m.Link = baseURL + "/#/activity"
	}
	return send(ctx, d, m)
}
