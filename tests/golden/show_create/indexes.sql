-- v5.4.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  KEY `near` (`v`),
  KEY `far` (`v`),
  KEY `words` (`a`),
  KEY `latin` (`a`),
  KEY `inverse` (`a`),
  UNIQUE KEY `some` (`a`(4)) /*!80000 INVISIBLE */ COMMENT 'c',
  KEY `hypo` (`a`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v7.2.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  KEY `near` (`v`),
  KEY `far` (`v`),
  KEY `words` (`a`),
  KEY `latin` (`a`),
  KEY `inverse` (`a`),
  UNIQUE KEY `some` (`a`(4)) /*!80000 INVISIBLE */ COMMENT 'c',
  KEY `hypo` (`a`) /* HYPO INDEX */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.3.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  KEY `near` (`v`),
  KEY `far` (`v`),
  KEY `words` (`a`),
  KEY `latin` (`a`),
  KEY `inverse` (`a`),
  UNIQUE KEY `some` (`a`(4)) /*!80000 INVISIBLE */ COMMENT 'c' /*T![global_index] GLOBAL */,
  KEY `hypo` (`a`) /* HYPO INDEX */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.4.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  VECTOR INDEX `near`((VEC_COSINE_DISTANCE(`v`))),
  VECTOR INDEX `far`((VEC_L2_DISTANCE(`v`))),
  KEY `words` (`a`),
  KEY `latin` (`a`),
  KEY `inverse` (`a`),
  UNIQUE KEY `some` (`a`(4)) /*!80000 INVISIBLE */ COMMENT 'c' /*T![global_index] GLOBAL */,
  KEY `hypo` (`a`) /* HYPO INDEX */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- master
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  VECTOR INDEX `near`((VEC_COSINE_DISTANCE(`v`))),
  VECTOR INDEX `far`((VEC_L2_DISTANCE(`v`))),
  FULLTEXT INDEX `words`(`a`) WITH PARSER MULTILINGUAL,
  FULLTEXT INDEX `latin`(`a`) WITH PARSER STANDARD,
  COLUMNAR INDEX `inverse`(`a`) USING INVERTED,
  UNIQUE KEY `some` (`a`(4)) WHERE `a` > 1 /*!80000 INVISIBLE */ COMMENT 'c' /*T![global_index] GLOBAL */,
  KEY `hypo` (`a`) /* HYPO INDEX */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
