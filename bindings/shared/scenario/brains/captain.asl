+!guard(Who) : home(Home)
  <- for (host.near(2, Other) & host.distanceTo(Other, Far)) { say(near, Far) };
     walkTo(Home, 6);
     note(report(Who, [1, two]));
     .send(yard, tell, job(Who)).

+sees(Who, Mood) <- .random(Luck); say(Mood, math.floor(Luck * 100)).

+noise(_, Loudness) : Loudness > 30 <- .print("that was loud: ", Loudness).
