---- MODULE TLCExt ----
\* Assertions, traces and other access to the checker.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers

\* a = b, and both are printed if they differ.
AssertEq(a, b) == NATIVE
\* Whether evaluating the expression fails, and TLC's text for that error is the message.
AssertError(message, expression) == NATIVE

TLCGetOrDefault(register, default) == NATIVE
\* Sets the register to op(its value, operand), and equals the value that it had.
TLCGetAndSet(register, op(_, _), operand, default) == NATIVE

\* The states from an initial one up to this one, as records.
Trace == NATIVE
\* In a POSTCONDITION: the numbered states of the counterexample, and the steps between them.
CounterExample == NATIVE
ToTrace(counterexample) == NATIVE

TLCModelValue(name) == NATIVE
TLCNoOp(value) == value
TLCCache(expression, key) == NATIVE
TLCFP(value) == NATIVE
TLCDefer(expression) == NATIVE
PickSuccessor(automatic) == NATIVE
\* The value of the root module's definition that has this name and no parameters.
TLCEvalDefinition(name) == NATIVE
====
