-- v5.4.0 v6.2.0
CREATE TABLE `t` (
  `a` date DEFAULT NULL,
  `b` bigint(20) unsigned zerofill NOT NULL,
  PRIMARY KEY (`b`,`a`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.1.5
CREATE TABLE `t` (
  `a` date DEFAULT NULL,
  `b` bigint(20) unsigned zerofill NOT NULL /*T![auto_rand] AUTO_RANDOM(6) */,
  PRIMARY KEY (`b`,`a`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.4.0
CREATE TABLE `t` (
  `a` date DEFAULT NULL,
  `b` bigint(20) unsigned zerofill NOT NULL /*T![auto_rand] AUTO_RANDOM(6, 54) */,
  PRIMARY KEY (`b`,`a`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v7.5.6
CREATE TABLE `t` (
  `a` date DEFAULT NULL,
  `b` bigint(20) unsigned zerofill NOT NULL /*T![auto_rand] AUTO_RANDOM(6, 54) */,
  PRIMARY KEY (`b`,`a`) /*T![clustered_index] CLUSTERED */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin /*T! PRE_SPLIT_REGIONS=3 */
