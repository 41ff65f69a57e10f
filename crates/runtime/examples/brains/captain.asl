+caught[source(Guard)] <- .print("well done, ", Guard).
