// The captain sees nothing himself. He has the radio, and a panel that is wired to the jewels' cases.

!listen.

+!listen <- .send(radio, askOne, in(news(_)), in(news(At))); !respond(At); .wait(3000); !listen.

// While there are jewels to steal, he closes the doors round the thief. After that, only the ways out matter.
@cut_off
+!respond(At) : jewels(N) & N > 0 <- raiseAlarm; bark(flanking); !cover(door, At, 2).
@lock_down
+!respond(At) <- raiseAlarm; bark(locking); !cover(exit, At, 2).

@check_case
+noise(At) : jewels(N) & N > 0 <- bark(robbed); !dispatch(At).
@last_case
+noise(At) <- !respond(At).

// Sends a guard to each of the nearest few, but for one that the thief is already in.
+!cover(Kind, At, Count)
   <- .findall(way(D, Place), host.landmark(Kind, Place) & apart(At, Place, D) & D > 3, Ways);
      .sort(Ways, Nearest);
      !man(Nearest, Count).

+!man([way(_, Place) | Rest], Count) : Count > 0 <- !dispatch(Place); !man(Rest, Count - 1).
+!man(_, _).

+!dispatch(Place) <- .send(radio, askOne, inp(nearest(Place, _)), Answer); !order(Answer).

+!order(inp(nearest(Place, Guard))) <- .send(Guard, tell, order(Place)).
@nobody_is_free
+!order(_).

apart(vec(X, Y, _), vec(U, V, _), D) :- D = math.sqrt((X - U) ** 2 + (Y - V) ** 2).
