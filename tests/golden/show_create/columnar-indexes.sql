-- v5.4.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  KEY `words` (`a`),
  KEY `latin` (`a`),
  KEY `inverse` (`a`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- master
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  FULLTEXT INDEX `words`(`a`) WITH PARSER MULTILINGUAL,
  FULLTEXT INDEX `latin`(`a`) WITH PARSER STANDARD,
  COLUMNAR INDEX `inverse`(`a`) USING INVERTED
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
