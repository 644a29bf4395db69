---- MODULE CSV ----
\* Files with a record on each line. Fields are never quoted or escaped.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers

\* Appends the template, with each %s or %1$s replaced by one of the values.
CSVWrite(template, values, file) == NATIVE
CSVWriteRecord(record, delimiter, withHeader, file) == NATIVE
\* A sequence of records, whose fields are the columns and whose values are strings.
CSVRead(columns, delimiter, file) == NATIVE
\* The number of lines; 0 if there is no such file.
CSVRecords(file) == NATIVE
====
