+!hunt(From) : foeDistance(D) & D < 9 <- trot(From).
+!hunt(_) : foeDistance(D) & D >= 9 <- .wait(200).
