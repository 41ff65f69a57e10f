// What every agent does with a message. The content comes marked with its sender.
+!tell(Belief) <- ++Belief.
+!untell(Belief) <- --Belief.
+!achieve(Goal) <- !!Goal.
+!unachieve(Goal) <- .drop_desire(Goal).
+!askOne(Asker, Number, Question, _) : Question <- .reply(Asker, Number, Question).
+!askOne(Asker, Number, Question, Marked) <- ?Marked; .reply(Asker, Number, Question).
-!askOne(Asker, Number, _, _) <- .reply(Asker, Number, false).
