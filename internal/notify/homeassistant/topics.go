package homeassistant

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"time"

	"facelive/internal/cameras"
	"facelive/internal/notify"
)

// retained holds payloads by topic.
type retained map[string]string

type object = map[string]any

func encode(value any) string {
	data, _ := json.Marshal(value) // only text, numbers and times are given
	return string(data)
}

var notInID = regexp.MustCompile(`[^a-zA-Z0-9_-]+`)

// idOf returns a name as Home Assistant's ids allow it. Two names never share one.
func idOf(name string) string {
	if id := notInID.ReplaceAllString(name, "_"); id != name {
		return fmt.Sprintf("%s_%08x", id, crc32.ChecksumIEEE([]byte(name)))
	}
	return name
}

func (b *Bridge) availability() string { return b.Topic + "/available" }

// place returns the stem of a device's own topics.
func (b *Bridge) place(kind, id string) string { return b.Topic + "/" + kind + "/" + id }

func (b *Bridge) discovery(unique string) string {
	return b.DiscoveryPrefix + "/device/" + unique + "/config"
}

// owns reports whether a retained topic is this bridge's to clear.
func (b *Bridge) owns(topic string) bool {
	return slices.ContainsFunc([]string{"camera", "person"}, func(kind string) bool {
		return strings.HasPrefix(topic, b.place(kind, "")) || strings.HasPrefix(topic, b.DiscoveryPrefix+"/device/"+idOf(b.Topic)+"_"+kind+"_")
	})
}

// announce adds a device, in the form that has all its entities in one message.
func (b *Bridge) announce(into retained, kind, id, name string, entities map[string]object) {
	unique := idOf(b.Topic) + "_" + kind + "_" + id
	for key, entity := range entities {
		entity["unique_id"] = unique + "_" + key
	}
	into[b.discovery(unique)] = encode(object{
		"device": object{"identifiers": []string{unique}, "name": name, "manufacturer": "facelive", "model": kind},
		"origin": object{"name": "facelive"}, "availability_topic": b.availability(), "components": entities,
	})
}

// entity shows a field of a device's state. Users' text is only ever in the state, and never in a template.
func entity(platform, name, stem, value string, more object) object {
	more["platform"], more["name"], more["state_topic"], more["value_template"] = platform, name, stem+"/state", "{{ "+value+" }}"
	return more
}

func (b *Bridge) addPeople(into retained) {
	for _, p := range b.people {
		stem := b.place("person", p.ID)
		b.announce(into, "person", p.ID, p.Name, map[string]object{
			"camera": entity("sensor", "Last seen at", stem, "value_json.camera", object{"icon": "mdi:cctv"}),
			"time":   entity("sensor", "Last seen", stem, "value_json.time", object{"device_class": "timestamp"}),
		})
		state := object{"name": p.Name, "camera": nil, "time": nil}
		if seen, is := b.seen[p.ID]; is {
			state["camera"], state["time"] = seen.Camera, seen.Time
		}
		into[stem+"/state"] = encode(state)
	}
}

func eventType(t notify.Type) string { return strings.Replace(string(t), ".", "_", 1) }

func (b *Bridge) addCamera(into retained, c cameras.Status, here []cameras.Event) {
	stem := b.place("camera", idOf(c.Name))
	onIf := func(field string) string { return "'ON' if value_json." + field + " else 'OFF'" }
	entities := map[string]object{
		"person":   entity("sensor", "Last person", stem, "value_json.last_person", object{"icon": "mdi:face-recognition"}),
		"count":    entity("sensor", "Head count", stem, "value_json.count", object{"state_class": "measurement", "json_attributes_topic": stem + "/state"}),
		"stranger": entity("binary_sensor", "Stranger", stem, onIf("stranger"), object{"device_class": "occupancy"}),
		"paused":   entity("switch", "Paused", stem, onIf("paused"), object{"command_topic": stem + "/paused/set", "icon": "mdi:pause"}),
		"face":     {"platform": "image", "name": "Latest face", "image_topic": stem + "/face"},
		"visit": {"platform": "event", "name": "Visit", "state_topic": stem + "/event", "event_types": []string{
			eventType(notify.PersonArrived), eventType(notify.PersonDeparted), eventType(notify.StrangerArrived), eventType(notify.StrangerDeparted),
		}},
	}
	for slot := range slots + 1 {
		key := strings.TrimSuffix(fmt.Sprint("face_", slot), "_0")
		if slot > 0 {
			entities[key] = object{"platform": "image", "name": fmt.Sprint("Recent face ", slot), "image_topic": stem + "/" + key, "entity_category": "diagnostic"}
		}
		if f, has := b.faces[spot{c.Name, slot}]; has {
			into[stem+"/"+key] = string(f.jpeg)
		}
	}
	b.announce(into, "camera", idOf(c.Name), c.Name, entities)
	names, strangers := []string{}, 0
	for visit, r := range b.strangers {
		inView := slices.ContainsFunc(here, func(e cameras.Event) bool { return e.Track.Visit == visit && e.Track.Verdict.Person == "" })
		if r.camera == c.Name && (inView && !r.over || time.Now().Before(r.until)) {
			strangers++
		}
	}
	for _, e := range here {
		if p, enrolled := b.people[e.Track.Verdict.Person]; e.Camera == c.Name && enrolled {
			names = append(names, p.Name)
		}
	}
	count := max(len(c.Faces), len(names)+strangers) // somebody who looks away is still there
	state := object{"camera": c.Name, "state": c.State, "paused": c.Paused, "count": count, "people": names, "stranger": strangers > 0, "last_person": nil}
	if p, enrolled := b.people[b.latest[c.Name]]; enrolled {
		state["last_person"] = p.Name
	}
	into[stem+"/state"] = encode(state)
}

func (b *Bridge) eventMessage(n event) (topic, payload string) {
	visit, _ := n.Data.(notify.Visit)
	return b.place("camera", idOf(n.Camera)) + "/event", encode(struct {
		Type string `json:"event_type"`
		notify.Visit
		Face int `json:"face,omitempty"`
	}{eventType(n.Type), visit, n.slot})
}
