-- v5.4.0
CREATE SEQUENCE `s` start with -1 minvalue -9223372036854775807 maxvalue -1 increment by -2 nocache nocycle ENGINE=InnoDB COMMENT='it''s'
