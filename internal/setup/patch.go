package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"facelive/internal/config"
)

// Patch is new values for some settings, by their keys. null, or empty text, gives one its default.
type Patch map[string]json.RawMessage

// patched returns settings with a patch laid over them.
func patched[T any](settings T, patch Patch) (changed T, err error) {
	var all Patch
	data, err := json.Marshal(settings)
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil {
		return changed, err
	}
	for key := range patch {
		delete(all, strings.ToLower(key))
	}
	maps.Copy(all, patch)
	for key, value := range all { // one at a time, so that a mistake has its key
		if string(value) == `""` {
			continue
		}
		one, _ := json.Marshal(Patch{key: value}) // it was JSON before
		decoder := json.NewDecoder(bytes.NewReader(one))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&changed); err != nil {
			return changed, config.Mistake{Place: key, Advice: adviceOn(key, err)}
		}
	}
	return changed, nil
}

func adviceOn(key string, err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Type.Name() == "uint16" {
		return key + " should be a whole number from 0 to 65535"
	} else if ok {
		kind, _, _ := strings.Cut(wrong.Value, " ")
		return fmt.Sprintf("%s cannot be a JSON %s", key, kind)
	}
	if strings.Contains(err.Error(), "unknown field") {
		return fmt.Sprintf("there is no setting %.40q here", key)
	}
	return err.Error()
}

func (p Patch) has(key string) bool {
	for given := range p {
		if strings.EqualFold(given, key) { // as the decoder matches keys
			return true
		}
	}
	return false
}

// Only reports whether it has no keys but these.
func (p Patch) Only(keys ...string) bool {
	rest := maps.Clone(p)
	for _, key := range keys {
		maps.DeleteFunc(rest, func(given string, _ json.RawMessage) bool { return strings.EqualFold(given, key) })
	}
	return len(rest) == 0
}
