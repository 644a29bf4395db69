---- MODULE IOUtils ----
\* The environment, files and other programs.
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

\* One value in TLC's binary format, which may be compressed with gzip.
IOSerialize(value, file, compress) == NATIVE
IODeserialize(file, compressed) == NATIVE
====
