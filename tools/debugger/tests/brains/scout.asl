nerve(0.5).
!roam.

+!roam : health(H) & H < 40 <- .wait(600); !!roam.
+!roam : .random(R) & nerve(N) & R < N <- .send(squad, askOne, seen(_, _), Answer); !weigh(Answer); !!roam.
+!roam : host.near(7, Who) & host.distanceTo(Who, D) & D < 5 <- !follow(Who); !!roam.
+!roam <- ?position(vec(X, Y, _)); trot(vec(X + 2, Y - 1, 0)); !!roam.
-!roam <- .wait(100); !!roam.

+noise(Loud, _) : Loud > 0.5 <- .broadcast(tell, alarm(Loud)).
+noise(_, _) <- -+calm(yes).
+alarm(Loud)[source(Who)] <- -alarm(Loud)[source(Who)].
