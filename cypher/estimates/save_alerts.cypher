UNWIND $rows AS row
CREATE (alert:Result)
SET alert = row, alert.kind = 'alert', alert.time = datetime.fromEpochMillis(row.time)
