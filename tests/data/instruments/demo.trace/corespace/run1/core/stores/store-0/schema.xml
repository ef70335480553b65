<schema name="tick"></schema>
