# METADATA
# title: Schedules
# description: Compares a schedule with the clock on the wall in its time zone, which the gate reads into `input.clocks`.
package throughline.lib.schedule

# METADATA
# description: Whether the call falls within the schedule. It is "yes", "no" or, with no clock for its zone, "maybe".
answer(schedule) := "yes" if {
	_within(schedule, input.clocks[schedule.timeZone])
} else := "no" if {
	input.clocks[schedule.timeZone]
} else := "maybe"

_days := {"Mon": 0, "Tue": 1, "Wed": 2, "Thu": 3, "Fri": 4, "Sat": 5, "Sun": 6}

_within(schedule, clock) if {
	not schedule.from
	clock.day in schedule.days
}

_within(schedule, clock) if {
	[from, until, now] := [_sortable(moment) | some moment in [schedule.from, schedule.until, _now(schedule.from, clock)]]
	some days_ago in _began(from, until, now)
	_on(schedule, ((_days[clock.day] + 7) - days_ago) % 7)
}

# The time of the call, written as the schedule writes its own.
_now(example, clock) := clock.time if {
	not contains(example, " ")
} else := concat(" ", [clock.date, clock.time]) if {
	contains(example, "-")
} else := concat(" ", [clock.day, clock.time])

_sortable(moment) := $"{_days[day]} {hour}" if {
	[day, hour] := split(moment, " ")
	_days[day]
} else := moment

# A span that ends before it starts runs over midnight, or over the end of the week.
_began(from, until, now) := {0 | from <= now; now < until} if from < until

else := {0 | from <= now} | {1 | now < until}

_on(schedule, _) if not schedule.days

_on(schedule, day) if {
	some name in schedule.days
	_days[name] == day
}
