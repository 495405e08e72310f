package alerts

import (
	"context"
	"strings"

	"facelive/internal/config"
)

// sendTelegram follows https://core.telegram.org/bots/api#sendphoto. With no parse_mode, text stays text.
func sendTelegram(ctx context.Context, d config.Destination, m message) error {
	const mostCaption = 1024
	text := cut(strings.TrimSpace(m.Title+"\n"+m.Text+"\n"+m.Link), mostCaption)
	method, fields := "sendPhoto", map[string]string{"chat_id": d.Chat, "caption": text}
	if m.Picture == nil {
		method, fields = "sendMessage", map[string]string{"chat_id": d.Chat, "text": text, "link_preview_options": `{"is_disabled":true}`}
	}
	_, err := postForm(ctx, d.Server+"/bot"+d.Token+"/"+method, fields, "photo", m.Picture)
	return err
}
