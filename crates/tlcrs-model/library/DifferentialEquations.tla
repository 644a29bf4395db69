---- MODULE DifferentialEquations ----
\* A spec may mention the solution of an equation over the reals, but it cannot be evaluated.
LOCAL INSTANCE Reals
LOCAL INSTANCE Sequences

Integrate(equation, from, to, initial) == NATIVE
====
