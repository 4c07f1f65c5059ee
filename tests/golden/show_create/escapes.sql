-- v5.4.0
CREATE TABLE `t` (
  `f` varchar(10) DEFAULT 'a\b{8}<{2028}>' COMMENT 'tab{9}here{c}'
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.0.0
CREATE TABLE `t` (
  `f` varchar(10) DEFAULT 'a\\b{8}<{2028}>' COMMENT 'tab{9}here{c}'
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
