---- MODULE Json ----
\* JSON text. Sets and sequences are arrays, other functions are objects, and model values are strings.
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC

ToJson(value) == NATIVE
ToJsonArray(value) == NATIVE
ToJsonObject(value) == NATIVE
JsonSerialize(file, value) == NATIVE
JsonDeserialize(file) == NATIVE
\* A sequence, with a line for each item.
ndJsonSerialize(file, values) == NATIVE
ndJsonDeserialize(file) == NATIVE
====
