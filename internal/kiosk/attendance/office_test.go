package attendance

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"facelive/internal/store"
)

func TestApprovalLocksAllButErasure(t *testing.T) {
	t.Parallel()
	l := newLedger(t, "UTC")
	bob, eve := store.Member{Name: "Bob"}, store.Member{Name: "Eve"}
	require.NoError(t, l.Store.SaveMembers(&bob, &eve))
	before := l.add("in 2026-03-01T22:00")
	l.add("out 2026-03-02T06:00", "in 2026-03-08T22:00")
	merge, err := l.Store.Merge(l.ada, bob.Person, "test", nil)
	require.NoError(t, err)
	l.ada = bob.Person
	week, _ := l.Period("2026-03-02", "2026-03-08")
	for _, now := range []string{"2026-03-08T23:00", "2026-03-09T05:00"} {
		assert.ErrorContains(t, l.Approve(week, store.Actor{}, l.at(now)), "has not ended")
	}
	after := l.add("out 2026-03-09T06:00")
	require.NoError(t, l.Approve(week, store.Actor{}, l.at("2026-03-09T09:00")))
	e, _ := l.Edit(store.Actor{Account: "token"}, "why", l.at("2026-04-01T00:00"))
	_, errAdd := e.Add(l.ada, store.In, "2026-03-04T09:00")
	_, errSplit := e.Add(l.ada, store.In, "2026-03-09T03:00")
	_, errMerge := l.Store.Merge(bob.Person, eve.Person, "test", nil)
	_, errUndo := l.Store.Undo(merge.ID)
	for i, err := range []error{errAdd, errSplit, errMerge, errUndo, e.Correct(before, store.Void, ""), e.Correct(before, store.In, "2026-03-02T01:00"), e.Correct(after, store.Out, "2026-03-09T07:00")} {
		assert.ErrorContains(t, err, "is approved", i)
	}
	require.NoError(t, l.Store.Correct(l.add("in 2026-03-09T22:00"), store.Void, nil, "not me"))
	corrections, err := l.Corrections(Period{week.From, e.now})
	require.NoError(t, err)
	assert.Equal(t, "kiosk", corrections[0].Author)
	assert.NoError(t, l.Store.Erase(bob.Person, nil))
}

func TestNoOutComesBeforeItsIn(t *testing.T) {
	t.Parallel()
	l := newLedger(t, "UTC")
	out := l.add("in 2026-03-03T09:00", "in 2026-03-02T09:00", "out 2026-03-02T17:00")
	e, _ := l.Edit(store.Actor{}, "why", l.at("2026-04-01T00:00"))
	_, err := e.Add(l.ada, store.Out, "2026-03-03T08:00")
	assert.ErrorContains(t, err, "not after its In")
	assert.ErrorContains(t, e.Correct(out, store.Out, "2026-03-02T08:00"), "not after its In")
	assert.ErrorContains(t, e.Save(l.ada, []Wish{{&End{Time: "2026-03-02T10:00"}, &End{Time: "2026-03-02T11:00"}}}, nil), "overlap")
}

func TestExcelHasNumbersAndText(t *testing.T) {
	t.Parallel()
	l := newLedger(t, "Asia/Tokyo")
	require.NoError(t, l.Store.SaveMembers(&store.Member{Person: l.ada, Name: "=1+1", Badge: "007"}))
	l.add("in 2026-03-02T06:00", "out 2026-03-02T06:20", "in 2026-03-02T07:00", "out 2026-03-02T07:20")
	all, _ := l.Period("", "")
	var data bytes.Buffer
	require.NoError(t, l.WriteExcel(&data, all, all.Until))
	file, err := excelize.OpenReader(&data)
	require.NoError(t, err)
	defer file.Close()
	shifts, _ := file.GetRows("Shifts", excelize.Options{RawCellValue: true})
	assert.Equal(t, []string{"46083", "=1+1", "007", "", "46083.25"}, shifts[1][:5])
	totals, _ := file.GetRows("Totals")
	assert.Equal(t, "0.67", totals[1][3])
}
