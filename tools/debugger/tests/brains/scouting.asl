+!follow(Who) : host.sees(Who) & me(Me) <- .send(hound, tell, whistle(Me)); .wait(300).
+!follow(_) <- .wait(200).

+!weigh(seen(X, Y)) : X > Y <- trot(vec(X, Y, 0)).
+!weigh(_) <- .wait(250).
