"""Small sources with one known finding each."""

LOOP = """\
package shop

func CloseAll(files []interface{ Close() }) {
	for _, file := range files {
		defer file.Close()
	}
}
"""
LOOP_RULE = "defer-in-loop"

SWALLOW = """\
def run(job):
    try:
        job.start()
    except Exception:
        pass
"""
SWALLOW_RULE = "swallowed-error"

ANY = "export const first = (rows: any[]) => rows[0];\n"
ANY_RULE = "any-abuse"

UNWRAP = "pub fn port(raw: &str) -> u16 {\n    raw.parse().unwrap()\n}\n"
UNWRAP_RULE = "unwrap-in-prod"

ONE_OF_EACH = {"loop.go": LOOP, "jobs.py": SWALLOW, "rows.ts": ANY, "src/lib.rs": UNWRAP}
