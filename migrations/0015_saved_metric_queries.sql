-- A saved query may have the view `metrics` or `trends`. No table changes: this keeps out a version that cannot read one.
SELECT 1;
