//! What one person can do.

use crate::museum::MUSEUM;
use crate::vector::Place;
use crate::world::{News, World};

impl World {
    pub fn set_out(&mut self, (who, walk): (u64, u64), to: Place, gait: &str) {
        let route = self.known_to(who).routes(Some(MUSEUM.tile(to.into()))).towards(to.into());
        let me = &mut self.people[who as usize];
        (me.route, me.walk, me.is_running) = (route, walk, gait == "run");
    }

    /// A tree starts its next walk before it cancels the last, and that one must go on.
    pub fn stop(&mut self, (who, walk): (u64, u64)) {
        let me = &mut self.people[who as usize];
        if me.walk == walk {
            me.route.clear();
        }
    }

    pub fn face(&mut self, who: u64, place: Place) {
        self.people[who as usize].look_at(place.into());
    }

    pub fn bark(&mut self, who: u64, mood: &str) {
        let (time, me) = (self.time(), &mut self.people[who as usize]);
        // Seconds for which his last line must stand.
        let breath = if me.mood == mood { 6.0 } else { 1.5 };
        if me.speech.as_ref().is_none_or(|(_, said)| time - said > breath) {
            me.mood = mood.to_owned();
            self.news.push(News::Bark(who));
        }
    }

    pub fn say(&mut self, who: u64, line: Option<String>) {
        self.people[who as usize].speech = line.map(|line| (line, self.time()));
    }

    pub fn raise_alarm(&mut self) {
        if !self.is_alarm_on() {
            self.alarms += 1;
            self.news.push(News::Milestone("the alarm goes off".into()));
        }
        self.alarm_until = self.time() + self.rules.alarm_seconds;
    }
}
