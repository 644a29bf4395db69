---- MODULE IOUtils ----
\* The environment, text files and other programs.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences

\* The environment variables, as a record.
IOEnv == NATIVE
atoi(text) == NATIVE
zeroPadN(n, width) == NATIVE

\* Each of these equals a record with the fields exitValue, stdout and stderr.
Serialize(value, file, options) == NATIVE
Deserialize(file, options) == NATIVE
IOExec(command) == NATIVE
IOEnvExec(environment, command) == NATIVE
IOExecTemplate(templates, values) == NATIVE
IOEnvExecTemplate(environment, templates, values) == NATIVE

\* These use a binary format of TLC's own, and cannot be evaluated.
IOSerialize(value, file, compress) == NATIVE
IODeserialize(file, compressed) == NATIVE
====
