-- What migrations 0001 to 0008 leave in an empty SQLite file, as sqlite_master lists it.
-- Statements are a blank line apart. Change the schema by a migration, and not here.

CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

CREATE TABLE corpus (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	language TEXT, scheme TEXT, unjudged TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (name)
);

CREATE TABLE document (
	id INTEGER NOT NULL, 
	corpus_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	language TEXT, 
	genre TEXT, 
	word_count INTEGER, 
	sentence_count INTEGER, 
	paragraph_count INTEGER, 
	annotation TEXT, 
	encoder TEXT, 
	format TEXT, 
	layout TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(corpus_id) REFERENCES corpus (id) ON DELETE CASCADE
);

CREATE INDEX ix_document_corpus_id ON document (corpus_id);

CREATE TABLE paragraph (
	id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	name TEXT, 
	word_count INTEGER, 
	sentence_count INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE INDEX ix_paragraph_document_id ON paragraph (document_id);

CREATE TABLE sentence (
	id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	paragraph_id INTEGER NOT NULL, 
	name TEXT, 
	speaker TEXT, 
	addressee TEXT, 
	type TEXT, 
	word_count INTEGER, 
	comments TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE, 
	FOREIGN KEY(paragraph_id) REFERENCES paragraph (id) ON DELETE CASCADE
);

CREATE INDEX ix_sentence_paragraph_id ON sentence (paragraph_id);

CREATE INDEX ix_sentence_document_id ON sentence (document_id);

CREATE TABLE word (
	id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	paragraph_id INTEGER NOT NULL, 
	sentence_id INTEGER NOT NULL, 
	governor_id INTEGER, 
	string TEXT NOT NULL, 
	pos TEXT, 
	gender TEXT, 
	number TEXT, 
	type TEXT, 
	person INTEGER, 
	"case" TEXT, 
	natural_gender TEXT, 
	semantic_class TEXT, 
	lemma TEXT, 
	deprel TEXT, 
	name_part TEXT, 
	synsets TEXT, 
	hypernyms TEXT, 
	he_likelihood DOUBLE, 
	she_likelihood DOUBLE, 
	it_likelihood DOUBLE, 
	they_likelihood DOUBLE, 
	quotation INTEGER, 
	speaker_wrdnum INTEGER, 
	addressee_wrdnum INTEGER, 
	position INTEGER, 
	empty BOOLEAN, 
	space_after BOOLEAN, 
	has_lemma BOOLEAN, 
	upos TEXT, 
	xpos TEXT, 
	feats TEXT, 
	ner TEXT, 
	parse TEXT, 
	deps TEXT, 
	misc TEXT, 
	multiword TEXT, 
	other_columns TEXT, begin_char INTEGER, end_char INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE, 
	FOREIGN KEY(sentence_id) REFERENCES sentence (id) ON DELETE CASCADE
);

CREATE INDEX ix_word_document_id ON word (document_id);

CREATE INDEX ix_word_sentence_id ON word (sentence_id);

CREATE TABLE sentence_vector (
	sentence_id INTEGER NOT NULL, 
	vectors BLOB NOT NULL, attention BLOB, 
	PRIMARY KEY (sentence_id), 
	FOREIGN KEY(sentence_id) REFERENCES sentence (id) ON DELETE CASCADE
);

CREATE INDEX ix_sentence_vector_sentence_id ON sentence_vector (sentence_id);

CREATE TABLE run (
	id INTEGER NOT NULL, 
	corpus_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	model TEXT, 
	options TEXT NOT NULL, 
	finished BOOLEAN NOT NULL, stale TEXT, replaces TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(corpus_id) REFERENCES corpus (id) ON DELETE CASCADE, 
	UNIQUE (name)
);

CREATE INDEX ix_run_corpus_id ON run (corpus_id);

CREATE TABLE markable (
	id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	begin_word_id INTEGER NOT NULL, 
	end_word_id INTEGER NOT NULL, 
	head_word_id INTEGER NOT NULL, 
	source TEXT DEFAULT 'gold' NOT NULL, 
	run_id INTEGER, 
	entity TEXT, 
	words INTEGER, 
	named_entity TEXT, 
	alias TEXT, 
	acronym TEXT, 
	syntactic_role TEXT, 
	semantic_class TEXT, 
	confidence DOUBLE, 
	head_given BOOLEAN, 
	attributes TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE, 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE
);

CREATE INDEX ix_markable_document_id ON markable (document_id);

CREATE INDEX ix_markable_run_id ON markable (run_id);

CREATE TABLE markable_part (
	markable_id INTEGER NOT NULL, 
	begin_word_id INTEGER NOT NULL, 
	end_word_id INTEGER NOT NULL, 
	PRIMARY KEY (markable_id, begin_word_id), 
	FOREIGN KEY(markable_id) REFERENCES markable (id) ON DELETE CASCADE
);

CREATE INDEX ix_markable_part_markable_id ON markable_part (markable_id);

CREATE TABLE link (
	id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	first_markable_id INTEGER NOT NULL, 
	second_markable_id INTEGER NOT NULL, 
	status BOOLEAN NOT NULL, 
	confidence DOUBLE, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE, 
	FOREIGN KEY(first_markable_id) REFERENCES markable (id) ON DELETE CASCADE, 
	FOREIGN KEY(second_markable_id) REFERENCES markable (id) ON DELETE CASCADE
);

CREATE INDEX ix_link_run_id ON link (run_id);

CREATE INDEX ix_link_second_markable_id ON link (second_markable_id);

CREATE INDEX ix_link_first_markable_id ON link (first_markable_id);

CREATE TABLE link_feature (
	first_markable_id INTEGER NOT NULL, 
	second_markable_id INTEGER NOT NULL, 
	PRIMARY KEY (first_markable_id, second_markable_id), 
	FOREIGN KEY(first_markable_id) REFERENCES markable (id) ON DELETE CASCADE, 
	FOREIGN KEY(second_markable_id) REFERENCES markable (id) ON DELETE CASCADE
);

CREATE INDEX ix_link_feature_second_markable_id ON link_feature (second_markable_id);

CREATE INDEX ix_link_feature_first_markable_id ON link_feature (first_markable_id);

CREATE TABLE run_document (
	run_id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, has_characters BOOLEAN, 
	PRIMARY KEY (run_id, document_id), 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE, 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE INDEX ix_run_document_document_id ON run_document (document_id);

CREATE INDEX ix_run_document_run_id ON run_document (run_id);

CREATE TABLE run_markable (
	run_id INTEGER NOT NULL, 
	markable_id INTEGER NOT NULL, 
	entity INTEGER NOT NULL, 
	PRIMARY KEY (run_id, markable_id), 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE, 
	FOREIGN KEY(markable_id) REFERENCES markable (id) ON DELETE CASCADE
);

CREATE INDEX ix_run_markable_run_id ON run_markable (run_id);

CREATE INDEX ix_run_markable_markable_id ON run_markable (markable_id);

CREATE VIEW markable_word AS 
        SELECT m.id AS markable_id, w.id AS word_id
        FROM markable m JOIN word w ON w.id BETWEEN m.begin_word_id AND m.end_word_id
        WHERE NOT EXISTS (SELECT 1 FROM markable_part p WHERE p.markable_id = m.id)
           OR EXISTS (SELECT 1 FROM markable_part p WHERE p.markable_id = m.id
                      AND w.id BETWEEN p.begin_word_id AND p.end_word_id);

CREATE VIEW markable_text AS 
        SELECT m.id AS markable_id, c.name AS corpus, d.name AS document, m.source, m.entity,
               (SELECT group_concat(string, ' ') FROM (
                    SELECT w.string FROM markable_word mw JOIN word w ON w.id = mw.word_id
                    WHERE mw.markable_id = m.id ORDER BY w.id) AS ordered) AS text,
               h.string AS head, m.begin_word_id, m.end_word_id
        FROM markable m JOIN word h ON h.id = m.head_word_id
        JOIN document d ON d.id = m.document_id JOIN corpus c ON c.id = d.corpus_id;

CREATE VIEW link_text AS 
        SELECT l.id AS link_id, r.name AS run, b.document, a.text AS antecedent, b.text AS anaphor,
               l.status, l.confidence, l.first_markable_id, l.second_markable_id
        FROM link l JOIN run r ON r.id = l.run_id
        JOIN markable_text a ON a.markable_id = l.first_markable_id
        JOIN markable_text b ON b.markable_id = l.second_markable_id;

CREATE VIEW chain_text AS 
        SELECT corpus, document, run, entity, count(*) AS size, group_concat(text, ' | ') AS markables
        FROM (
            SELECT corpus, document, NULL AS run, entity, text, begin_word_id, end_word_id
            FROM markable_text WHERE source = 'gold' AND entity IS NOT NULL
            UNION ALL
            SELECT corpus, document, r.name, CAST(rm.entity AS TEXT), text,
                   begin_word_id, end_word_id
            FROM run_markable rm JOIN run r ON r.id = rm.run_id
            JOIN markable_text t ON t.markable_id = rm.markable_id
            ORDER BY 1, 2, 3, 4, 6, 7 DESC) AS ordered
        GROUP BY corpus, document, run, entity;

CREATE TABLE last_id (
	corpus INTEGER NOT NULL, 
	document INTEGER NOT NULL, 
	paragraph INTEGER NOT NULL, 
	sentence INTEGER NOT NULL, 
	word INTEGER NOT NULL, 
	markable INTEGER NOT NULL, 
	run INTEGER NOT NULL, 
	link INTEGER NOT NULL
);

CREATE TRIGGER mark_stale_1_insert AFTER INSERT ON document  BEGIN UPDATE run SET stale = 'documents' WHERE stale IS NULL AND TRUE AND corpus_id = new.corpus_id; END;

CREATE TRIGGER mark_stale_1_update AFTER UPDATE ON document WHEN old.corpus_id IS NOT new.corpus_id BEGIN UPDATE run SET stale = 'documents' WHERE stale IS NULL AND TRUE AND corpus_id = old.corpus_id; UPDATE run SET stale = 'documents' WHERE stale IS NULL AND TRUE AND corpus_id = new.corpus_id; END;

CREATE TRIGGER mark_stale_1_delete AFTER DELETE ON document  BEGIN UPDATE run SET stale = 'documents' WHERE stale IS NULL AND TRUE AND corpus_id = old.corpus_id; END;

CREATE TRIGGER mark_stale_2_insert AFTER INSERT ON markable  BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND (kind = 'links' OR options LIKE '%"source": "gold"%') AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = new.document_id AND new.source = 'gold'); END;

CREATE TRIGGER mark_stale_2_update AFTER UPDATE ON markable WHEN old.document_id IS NOT new.document_id OR old.begin_word_id IS NOT new.begin_word_id OR old.end_word_id IS NOT new.end_word_id OR old.source IS NOT new.source OR old.run_id IS NOT new.run_id BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND (kind = 'links' OR options LIKE '%"source": "gold"%') AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id AND old.source = 'gold'); UPDATE run SET stale = 'markables' WHERE stale IS NULL AND (kind = 'links' OR options LIKE '%"source": "gold"%') AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = new.document_id AND new.source = 'gold'); END;

CREATE TRIGGER mark_stale_2_delete AFTER DELETE ON markable  BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND (kind = 'links' OR options LIKE '%"source": "gold"%') AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id AND old.source = 'gold'); END;

CREATE TRIGGER mark_stale_3_insert AFTER INSERT ON markable_part  BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND (kind = 'links' OR options LIKE '%"source": "gold"%') AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = (SELECT m.document_id FROM markable m WHERE m.id = new.markable_id AND m.source = 'gold')); END;

CREATE TRIGGER mark_stale_3_update AFTER UPDATE ON markable_part  BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND (kind = 'links' OR options LIKE '%"source": "gold"%') AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = (SELECT m.document_id FROM markable m WHERE m.id = old.markable_id AND m.source = 'gold')); UPDATE run SET stale = 'markables' WHERE stale IS NULL AND (kind = 'links' OR options LIKE '%"source": "gold"%') AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = (SELECT m.document_id FROM markable m WHERE m.id = new.markable_id AND m.source = 'gold')); END;

CREATE TRIGGER mark_stale_3_delete AFTER DELETE ON markable_part  BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND (kind = 'links' OR options LIKE '%"source": "gold"%') AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = (SELECT m.document_id FROM markable m WHERE m.id = old.markable_id AND m.source = 'gold')); END;

CREATE TRIGGER mark_stale_4_update AFTER UPDATE ON markable WHEN old.document_id IS NOT new.document_id OR old.begin_word_id IS NOT new.begin_word_id OR old.end_word_id IS NOT new.end_word_id OR old.source IS NOT new.source OR old.run_id IS NOT new.run_id BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND TRUE AND id = old.run_id; UPDATE run SET stale = 'markables' WHERE stale IS NULL AND TRUE AND id = new.run_id; END;

CREATE TRIGGER mark_stale_4_delete AFTER DELETE ON markable  BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND TRUE AND id = old.run_id; END;

CREATE TRIGGER mark_stale_5_update AFTER UPDATE ON markable_part  BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND TRUE AND id = (SELECT m.run_id FROM markable m WHERE m.id = old.markable_id ); UPDATE run SET stale = 'markables' WHERE stale IS NULL AND TRUE AND id = (SELECT m.run_id FROM markable m WHERE m.id = new.markable_id ); END;

CREATE TRIGGER mark_stale_5_delete AFTER DELETE ON markable_part  BEGIN UPDATE run SET stale = 'markables' WHERE stale IS NULL AND TRUE AND id = (SELECT m.run_id FROM markable m WHERE m.id = old.markable_id ); END;

CREATE TRIGGER mark_stale_6_update AFTER UPDATE ON markable WHEN old.entity IS NOT new.entity BEGIN UPDATE run SET stale = 'entities' WHERE stale IS NULL AND kind = 'links' AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id AND old.source = 'gold'); UPDATE run SET stale = 'entities' WHERE stale IS NULL AND kind = 'links' AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = new.document_id AND new.source = 'gold'); END;

CREATE TRIGGER mark_stale_7_update AFTER UPDATE ON corpus WHEN old.language IS NOT new.language BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = old.id; UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = new.id; END;

CREATE TRIGGER mark_stale_8_update AFTER UPDATE ON document  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = old.corpus_id; UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = new.corpus_id; END;

CREATE TRIGGER mark_stale_9_update AFTER UPDATE ON paragraph  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id); UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = new.document_id); END;

CREATE TRIGGER mark_stale_9_delete AFTER DELETE ON paragraph  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id); END;

CREATE TRIGGER mark_stale_10_update AFTER UPDATE ON sentence  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id); UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = new.document_id); END;

CREATE TRIGGER mark_stale_10_delete AFTER DELETE ON sentence  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id); END;

CREATE TRIGGER mark_stale_11_update AFTER UPDATE ON word  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id); UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = new.document_id); END;

CREATE TRIGGER mark_stale_11_delete AFTER DELETE ON word  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id); END;

CREATE TRIGGER mark_stale_12_insert AFTER INSERT ON markable  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = new.document_id AND new.source = 'gold'); END;

CREATE TRIGGER mark_stale_12_update AFTER UPDATE ON markable  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id AND old.source = 'gold'); UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = new.document_id AND new.source = 'gold'); END;

CREATE TRIGGER mark_stale_12_delete AFTER DELETE ON markable  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = old.document_id AND old.source = 'gold'); END;

CREATE TRIGGER mark_stale_13_insert AFTER INSERT ON link_feature  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = (SELECT m.document_id FROM markable m WHERE m.id = new.second_markable_id )); END;

CREATE TRIGGER mark_stale_13_update AFTER UPDATE ON link_feature  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = (SELECT m.document_id FROM markable m WHERE m.id = old.second_markable_id )); UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = (SELECT m.document_id FROM markable m WHERE m.id = new.second_markable_id )); END;

CREATE TRIGGER mark_stale_13_delete AFTER DELETE ON link_feature  BEGIN UPDATE run SET stale = 'features' WHERE stale IS NULL AND NOT finished AND corpus_id = (SELECT d.corpus_id FROM document d WHERE d.id = (SELECT m.document_id FROM markable m WHERE m.id = old.second_markable_id )); END;

CREATE VIEW mention_text AS 
        SELECT t.id AS markable_id, t.corpus, t.document, t.run, t.entity,
               CAST((SELECT group_concat(o.string, ' ') FROM (SELECT w.string 
        FROM word w WHERE w.id BETWEEN t.begin_word_id AND t.end_word_id
        AND (NOT EXISTS (SELECT 1 FROM markable_part mp WHERE mp.markable_id = t.id)
             OR EXISTS (SELECT 1 FROM markable_part mp WHERE mp.markable_id = t.id
                        AND w.id BETWEEN mp.begin_word_id AND mp.end_word_id)) ORDER BY w.id) o) AS TEXT) AS text, h.string AS head,
               CAST(h.sentence_id - t.first_sentence_id + 1 AS INTEGER) AS sentence_number,
               CAST(t.number AS INTEGER) AS markable_number,
               CAST(t.place AS INTEGER) AS chain_position, CAST(t.size AS INTEGER) AS chain_size,
               p.id AS previous_markable_id,
               CAST((SELECT group_concat(o.string, ' ') FROM (SELECT w.string 
        FROM word w WHERE w.id BETWEEN p.begin_word_id AND p.end_word_id
        AND (NOT EXISTS (SELECT 1 FROM markable_part mp WHERE mp.markable_id = p.id)
             OR EXISTS (SELECT 1 FROM markable_part mp WHERE mp.markable_id = p.id
                        AND w.id BETWEEN mp.begin_word_id AND mp.end_word_id)) ORDER BY w.id) o) AS TEXT) AS previous_text,
               CAST(h.sentence_id - ph.sentence_id AS INTEGER) AS sentence_distance,
               CAST(t.number - t.previous_number AS INTEGER) AS markable_distance,
               CAST(t.head_word_id - p.head_word_id AS INTEGER) AS word_distance
        FROM (
    SELECT n.*, row_number() OVER in_chain AS place, count(*) OVER in_chain AS size,
           lag(id) OVER in_chain AS previous_id, lag(number) OVER in_chain AS previous_number
    FROM (
    SELECT a.*, row_number() OVER (
        PARTITION BY document_id, run, corpus, document ORDER BY begin_word_id, end_word_id DESC, id) AS number
    FROM (
    SELECT d.corpus, d.document, d.first_sentence_id,
    m.document_id, m.id, m.begin_word_id, m.end_word_id, m.head_word_id, CAST(NULL AS TEXT) AS run, m.entity
    FROM (
    SELECT c.name AS corpus, d.name AS document, d.id,
           (SELECT min(s.id + 0) FROM sentence s WHERE s.document_id = d.id) AS first_sentence_id
    FROM corpus c JOIN document d ON d.corpus_id = c.id GROUP BY c.name, d.name, d.id) d JOIN markable m ON m.document_id = d.id
    WHERE m.source = 'gold'
    UNION ALL
    SELECT d.corpus, d.document, d.first_sentence_id,
    m.document_id, m.id, m.begin_word_id, m.end_word_id, m.head_word_id, r.name, CAST((SELECT rm.entity FROM run_markable rm
                      WHERE rm.run_id = r.id AND rm.markable_id = m.id) AS TEXT)
    FROM run r JOIN run_document rd ON rd.run_id = r.id
    JOIN (
    SELECT c.name AS corpus, d.name AS document, d.id,
           (SELECT min(s.id + 0) FROM sentence s WHERE s.document_id = d.id) AS first_sentence_id
    FROM corpus c JOIN document d ON d.corpus_id = c.id GROUP BY c.name, d.name, d.id) d ON d.id = rd.document_id JOIN markable m ON m.document_id = d.id
    WHERE r.kind = 'decoding' AND r.finished AND m.source = 'gold'
      AND NOT EXISTS (SELECT 1 FROM markable own WHERE own.run_id = r.id)
    UNION ALL
    SELECT d.corpus, d.document, d.first_sentence_id,
    m.document_id, m.id, m.begin_word_id, m.end_word_id, m.head_word_id, r.name, CAST((SELECT rm.entity FROM run_markable rm
                      WHERE rm.run_id = r.id AND rm.markable_id = m.id) AS TEXT)
    FROM run r JOIN markable m ON m.run_id = r.id JOIN (
    SELECT c.name AS corpus, d.name AS document, d.id,
           (SELECT min(s.id + 0) FROM sentence s WHERE s.document_id = d.id) AS first_sentence_id
    FROM corpus c JOIN document d ON d.corpus_id = c.id GROUP BY c.name, d.name, d.id) d ON d.id = m.document_id
    WHERE r.kind = 'decoding' AND r.finished) a) n CROSS JOIN (
    WITH RECURSIVE one (x) AS (SELECT 1 UNION ALL SELECT x FROM one WHERE 0) SELECT x FROM one)
    WHERE run IS NULL OR entity IS NOT NULL
    WINDOW in_chain AS (
        PARTITION BY document_id, run, corpus, document, entity, CASE WHEN entity IS NULL THEN id END ORDER BY number
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) t
        LEFT JOIN word h ON h.id = t.head_word_id
        LEFT JOIN markable p ON p.id = t.previous_id
        LEFT JOIN word ph ON ph.id = p.head_word_id;

CREATE TABLE document_source (
	document_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	verbatim TEXT, 
	digest TEXT, 
	PRIMARY KEY (document_id), 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE INDEX ix_document_source_document_id ON document_source (document_id);

CREATE TABLE run_character (
	run_id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	entity INTEGER, 
	name TEXT NOT NULL, 
	names TEXT, 
	gender TEXT, 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE, 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE TABLE run_quotation (
	run_id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	turn INTEGER NOT NULL, 
	begin_word_id INTEGER NOT NULL, 
	end_word_id INTEGER NOT NULL, 
	speaker_markable_id INTEGER, 
	addressee_markable_id INTEGER, 
	speaker_label TEXT, 
	addressee_label TEXT, 
	confidence DOUBLE, 
	text TEXT NOT NULL, 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE, 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE UNIQUE INDEX ix_run_character_entity ON run_character (run_id, document_id, entity);

CREATE INDEX ix_run_quotation_label ON run_quotation (document_id, run_id, speaker_label);

CREATE INDEX ix_run_quotation_speaker ON run_quotation (run_id, speaker_markable_id);

CREATE INDEX ix_run_character_document_id ON run_character (document_id);

CREATE VIEW characters AS 
    SELECT e.corpus, e.document, e.run, CAST(e.entity AS TEXT) AS entity, p.name, p.names, p.gender,
           CAST(e.mentions AS INTEGER) AS mentions, CAST(e.spoken AS INTEGER) AS quotations
    FROM (
    SELECT c.name AS corpus, d.name AS document, r.name AS run, rm.run_id, m.document_id, rm.entity,
           count(*) AS mentions,
           sum((SELECT count(*) FROM run_quotation q
                WHERE q.run_id = rm.run_id AND q.speaker_markable_id = rm.markable_id)) AS spoken
    FROM run r JOIN run_markable rm ON rm.run_id = r.id JOIN markable m ON m.id = rm.markable_id
    JOIN document d ON d.id = m.document_id JOIN corpus c ON c.id = d.corpus_id
    WHERE r.finished
    GROUP BY c.name, d.name, r.name, rm.run_id, m.document_id, rm.entity) e CROSS JOIN (
    WITH RECURSIVE one (x) AS (SELECT 1 UNION ALL SELECT x FROM one WHERE 0) SELECT x FROM one) JOIN run_character p
      ON p.run_id = e.run_id AND p.document_id = e.document_id AND p.entity = e.entity
    UNION ALL
    SELECT c.name, d.name, r.name, CAST(NULL AS TEXT), p.name, p.names, p.gender,
           CAST(0 AS INTEGER),
           CAST((SELECT count(*) FROM run_quotation q WHERE q.run_id = p.run_id
                 AND q.document_id = p.document_id AND q.speaker_label = p.name) AS INTEGER)
    FROM run r JOIN run_character p ON p.run_id = r.id
    JOIN document d ON d.id = p.document_id JOIN corpus c ON c.id = d.corpus_id
    WHERE r.finished AND p.entity IS NULL;

CREATE VIEW quotations AS 
    SELECT a.*, CAST(row_number() OVER (
        PARTITION BY corpus, document, run ORDER BY begin_word_id, end_word_id DESC
    ) AS INTEGER) AS quotation_number
    FROM (
    SELECT c.name AS corpus, d.name AS document, r.name AS run, q.turn,
           CAST((SELECT w.begin_char FROM word w WHERE w.id = q.begin_word_id) AS INTEGER)
               AS begin_char,
           CAST((SELECT w.end_char FROM word w WHERE w.id = q.end_word_id) AS INTEGER) AS end_char,
           CAST(coalesce((SELECT p.name FROM run_character p WHERE p.run_id = q.run_id
                         AND p.document_id = q.document_id AND p.entity = (SELECT rm.entity FROM run_markable rm
                WHERE rm.run_id = q.run_id AND rm.markable_id = q.speaker_markable_id)),
                        q.speaker_label) AS TEXT) AS speaker,
           CAST(coalesce((SELECT p.name FROM run_character p WHERE p.run_id = q.run_id
                         AND p.document_id = q.document_id AND p.entity = (SELECT rm.entity FROM run_markable rm
                WHERE rm.run_id = q.run_id AND rm.markable_id = q.addressee_markable_id)),
                        q.addressee_label) AS TEXT) AS addressee,
           CAST((SELECT rm.entity FROM run_markable rm
                WHERE rm.run_id = q.run_id AND rm.markable_id = q.speaker_markable_id) AS TEXT) AS speaker_entity,
           CAST((SELECT rm.entity FROM run_markable rm
                WHERE rm.run_id = q.run_id AND rm.markable_id = q.addressee_markable_id) AS TEXT) AS addressee_entity,
           q.confidence, q.text, q.begin_word_id, q.end_word_id
    FROM run r JOIN run_quotation q ON q.run_id = r.id
    JOIN document d ON d.id = q.document_id JOIN corpus c ON c.id = d.corpus_id
    WHERE r.finished) a CROSS JOIN (
    WITH RECURSIVE one (x) AS (SELECT 1 UNION ALL SELECT x FROM one WHERE 0) SELECT x FROM one);

CREATE TABLE document_file (
	document_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	path TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	PRIMARY KEY (document_id), 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE INDEX ix_document_file_document_id ON document_file (document_id);

CREATE TABLE run_annotation (
	run_id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	finished BOOLEAN NOT NULL, 
	origin TEXT, 
	checked TEXT, 
	PRIMARY KEY (run_id, document_id), 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE, 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE INDEX ix_run_annotation_document_id ON run_annotation (document_id);

CREATE TABLE run_edit (
	run_id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	time TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	description TEXT NOT NULL, 
	change TEXT, 
	PRIMARY KEY (run_id, document_id, number), 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE, 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE INDEX ix_run_edit_document_id ON run_edit (document_id);

CREATE TABLE document_acceptance (
	document_id INTEGER NOT NULL, 
	run TEXT NOT NULL, 
	time TEXT NOT NULL, 
	PRIMARY KEY (document_id), 
	FOREIGN KEY(document_id) REFERENCES document (id) ON DELETE CASCADE
);

CREATE INDEX ix_document_acceptance_document_id ON document_acceptance (document_id);

INSERT INTO alembic_version VALUES('0008');

INSERT INTO last_id VALUES(0,0,0,0,0,0,0,0);
