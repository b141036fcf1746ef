package daemon

import (
	"strings"
	"testing"

	"rts/internal/rtstest"
	"rts/protocol"
)

const cancelQ = `{"jsonrpc":"2.0","id":"c","method":"Daemon.Cancel","params":{"cancel_id":"q"}}`

func TestSeventeenthRequestIsBusyButCancelIsNot(t *testing.T) {
	p := startPuppet(t, Options{})
	conn := p.dial()
	for id := range protocol.MaxInFlight + 1 {
		conn.Send(order(id, "block", `"cancel_id":"q"`))
	}
	busy := conn.Receive()
	if expect(t, busy, protocol.Busy); string(busy.ID) != "16" {
		t.Errorf("BUSY answers request %s", busy.ID)
	}
	expect(t, p.dial().Ask("Daemon.Ping", ""), "")

	conn.Send(cancelQ)
	if got, want := outcomes(conn, 17), `map[CANCELLED:16 {"cancelled":true}:1]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSlotIsFreeWhenItsReplyArrives(t *testing.T) {
	conn := startPuppet(t, Options{}).dial()
	for id := range protocol.MaxInFlight {
		conn.Send(order(id, "nothing", ""))
	}
	for id := range 2000 {
		expect(t, conn.Receive(), "")
		conn.Send(order(id, "nothing", ""))
	}
}

func TestCancelNeverOvertakesItsTarget(t *testing.T) {
	p := startPuppet(t, Options{})
	conn := p.dial()
	for id := range cap(p.blocked) {
		conn.Send(order(id, "block", `"cancel_id":"q"`), cancelQ)
		if got, want := outcomes(conn, 2), `map[CANCELLED:1 {"cancelled":true}:1]`; got != want {
			t.Fatalf("round %d: got %s, want %s", id, got, want)
		}
	}
}

func TestCancelWorksFromAnyConnectionAndSparesOtherIDs(t *testing.T) {
	p := startPuppet(t, Options{})
	a, b, third := p.dial(), p.dial(), p.dial()
	a.Send(order(1, "block", `"cancel_id":"q"`), order(2, "block", `"cancel_id":"Q"`))
	b.Send(order(3, "block", `"cancel_id":"\u0071"`))
	for range 3 {
		<-p.blocked
	}
	third.Send(cancelQ, cancelQ)
	if got, want := outcomes(third, 2), `map[{"cancelled":false}:1 {"cancelled":true}:1]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expect(t, a.Receive(), protocol.Cancelled)
	expect(t, b.Receive(), protocol.Cancelled)
	p.awaitInFlight(1)
	a.Close()
}

func TestDeadlineStopsRunningAndWaitingRequests(t *testing.T) {
	conn := startPuppet(t, Options{}).dial()
	for id := range protocol.MaxInFlight {
		conn.Send(order(id, "block", `"deadline_ms":20`))
	}
	if got, want := outcomes(conn, 16), "map[DEADLINE_EXCEEDED:16]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestClosedConnectionStopsItsWork(t *testing.T) {
	for _, halfFirst := range []bool{false, true} {
		p := startPuppet(t, Options{})
		conn := p.dial()
		conn.Send(order(1, "block", ""))
		if halfFirst {
			if err := conn.CloseWrite(); err != nil {
				t.Fatal(err)
			}
		}
		<-p.blocked
		p.awaitInFlight(1)
		conn.Close()
		p.awaitInFlight(0)
	}
}

func TestHalfClosedClientGetsItsReplies(t *testing.T) {
	conn := startPuppet(t, Options{}).dial()
	// The last line has no newline, as after printf.
	if _, err := conn.Write([]byte(order(1, "block", `"deadline_ms":30`) + "\n" + order(2, "bytes 1000000", ""))); err != nil {
		t.Fatal(err)
	}
	if err := conn.CloseWrite(); err != nil {
		t.Fatal(err)
	}
	if got, want := outcomes(conn, 2), `map[DEADLINE_EXCEEDED:1 {"files":[{"file":":1]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expectHangUp(t, conn)
}

func TestPanicOrFaultFailsOneRequest(t *testing.T) {
	conn := startPuppet(t, Options{}).dial()
	for _, what := range []string{"panic", "fault"} {
		for id := range 2 * protocol.MaxInFlight { // more than there are slots or turns to leak
			conn.Send(order(id, what, ""))
			reply := conn.Receive()
			if expect(t, reply, protocol.InternalError); strings.Contains(reply.Err.Message, "goroutine") {
				t.Fatalf("the stack trace reaches the client: %v", reply.Err)
			}
		}
	}
	expect(t, conn.Ask(protocol.FindFiles.Name, ""), "")
}

func TestOversizeReplyNeverGoesOut(t *testing.T) {
	conn := startPuppet(t, Options{}).dial()
	conn.Send(order(1, "bytes 16777216", ""))
	reply := conn.Receive()
	if expect(t, reply, protocol.MessageTooLarge); string(reply.ID) != "1" {
		t.Errorf("the error has id %s", reply.ID)
	}
}

func TestNotificationGetsNoReplyAndFreesItsSlot(t *testing.T) {
	p := startPuppet(t, Options{})
	conn := p.dial()
	for range 2 * protocol.MaxInFlight {
		conn.Send(`{"jsonrpc":"2.0","method":"Daemon.Ping"}`, `{"jsonrpc":"2.0","method":"No.Such"}`, `{"jsonrpc":"2.0","method":"Index.Grep"}`)
	}
	conn.Send(rtstest.Request(`"last"`, "Daemon.Ping", "", ""))
	reply := conn.Receive()
	if expect(t, reply, ""); string(reply.ID) != `"last"` {
		t.Errorf("a notification was answered, with id %s", reply.ID)
	}
}

func TestStopEndsRequestsThatOutlastTheGrace(t *testing.T) {
	p := startPuppet(t, Options{})
	finishing, stuck := p.dial(), p.dial()
	finishing.Send(order(1, "block", `"deadline_ms":100`))
	stuck.Send(order(1, "block", ""))
	<-p.blocked
	<-p.blocked
	expect(t, p.dial().Ask("Daemon.Shutdown", ""), "")
	expect(t, finishing.Receive(), protocol.DeadlineExceeded)
	if line, err := stuck.Line(); err == nil {
		t.Errorf("got %s, want the connection closed so that a client tries again", line)
	}
	<-p.done
}
