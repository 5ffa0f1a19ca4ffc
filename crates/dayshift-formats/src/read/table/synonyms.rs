//! What tables call their columns, besides the names in `field`: in Jira's languages, in Trello
//! and Asana, and in people's own sheets. Case, accents, spaces and punctuation do not count.

use crate::read::field::Field;

/// A field, a column's English name, and its other names. An earlier line counts first.
pub(super) const SYNONYMS: &[(Field, &str, &str)] = &[
    (
        Field::Id,
        "issue key",
        "vorgangsschlüssel,clé de ticket,clé du ticket,clé de la demande,clé de demande,clave de incidencia,clave de la incidencia,clave de actividad,chave da item,chave do item,chave de item,chave do problema,chave da pendência,chave do ticket,chiave ticket,chiave del ticket,chiave di ticket,chiave segnalazione,chiave della segnalazione,issuecode,issuesleutel,ключ проблемы,ключ задачи,ключ запроса,klucz zgłoszenia,課題キー,问题关键字,问题键,问题键值,事务关键字,事务密钥,议题关键字,議題索引鍵,議題金鑰,이슈 키",
    ),
    (
        Field::Id,
        "issue id",
        "vorgangs-id,id de ticket,id du ticket,id de la demande,id de la incidencia,id de incidencia,id da item,id do item,id do problema,id ticket,id segnalazione,идентификатор проблемы,идентификатор задачи,идентификатор запроса,id zgłoszenia,identyfikator zgłoszenia,課題id,问题id,事务id,議題id,이슈 id",
    ),
    (Field::Id, "card id", "card id"),
    // Stores know the rows of such tables by their titles, so these must not become keys.
    (
        Field::Alias,
        "gid",
        "gid,s.no,sr.no,sl.no,wbs,ref,story id,task no,task number,work item key,work item id,card #,nummer,numéro,número,clé,clave,chave,chiave,schlüssel,sleutel,código,номер,ключ,klucz,lp,番号,キー,序号,编号,关键字,번호,키",
    ),
    (Field::Title, "card name", "card name,card title"),
    (
        Field::Title,
        "summary",
        "zusammenfassung,résumé,resumen,resumo,riepilogo,sommario,samenvatting,тема,резюме,краткое описание,podsumowanie,要約,概要,摘要,요약",
    ),
    (
        Field::Title,
        "task",
        "tasks,to-dos,action items,work item,backlog item,product backlog item,product backlog,aufgaben,aufgabenname,vorgangsname,tâche,tâches,nom de la tâche,tareas,nombre de la tarea,nombre de tarea,tarefas,nome da tarefa,attività,compito,taak,taken,taaknaam,задача,задачи,название задачи,zadanie,zadania,nazwa zadania,タスク,タスク名,作業名,任务,任务名称,任務,작업,작업명,업무,할 일",
    ),
    (
        Field::Title,
        "user story",
        "user story,user stories,story name,story title,i want,i want to,historia de usuario",
    ),
    (Field::Title, "title", "título,titolo,заголовок,название,tytuł,タイトル,件名,标题,標題,제목"),
    (
        Field::Title,
        "name",
        "activity,deliverable,nom,nombre,nome,naam,nazwa,наименование,名前,名称,이름",
    ),
    (Field::Body, "card description", "card description"),
    (
        Field::Body,
        "description",
        "desc,descripción,descrição,descrizione,beschrijving,omschrijving,описание,opis,説明,詳細,描述,설명",
    ),
    (
        Field::Body,
        "notes",
        "remarks,notizen,bemerkung,bemerkungen,remarques,notas,observaciones,observações,notities,примечание,заметки,uwagi,備考,メモ,备注,비고,메모",
    ),
    (
        Field::Section,
        "environment",
        "umgebung,environnement,entorno,ambiente,omgeving,окружение,środowisko,環境,环境,환경",
    ),
    (
        Field::Section,
        "acceptance criteria",
        "akzeptanzkriterien,critères d'acceptation,criterios de aceptación,critérios de aceitação,критерии приемки",
    ),
    (Field::Url, "url", "card url,permalink url"),
    (
        Field::Status,
        "status",
        "état,situação,stato,статус,состояние,stan,ステータス,状態,状态,狀態,상태",
    ),
    (Field::Status, "list name", "list name"),
    (
        Field::StatusCategory,
        "status category",
        "statuskategorie,catégorie d'état,catégorie de l'état,catégorie de statut,categoría de estado,categoría del estado,categoria do status,categoria de status,categoria stato,categoria di stato,categoria dello stato,statuscategorie,категория статуса,kategoria statusu,ステータス カテゴリ,ステータス カテゴリー,状态类别,状态分类,狀態類別,상태 범주,상태 카테고리",
    ),
    (
        Field::Resolution,
        "resolution",
        "lösung,résolution,resolución,resolução,risoluzione,oplossing,resolutie,решение,резолюция,rozwiązanie,解決状況,解决结果,解决方案,解決方案,해결,해결책",
    ),
    (
        Field::Done,
        "resolved",
        "date done,done date,done on,done at,finished on,date finished,date closed,closed on,date resolved,erledigt am,gelöst,abgeschlossen,abgeschlossen am,résolu,résolue,terminé,terminé le,fait,resuelta,resuelto,completado,completada,hecho,resolvido,resolvida,concluído,concluído em,feito,risolto,risolta,risolti,completato,fatto,opgelost,voltooid,klaar,дата решения,решено,выполнено,rozwiązane,rozwiązano,zrobione,解決日,完了日,完了,已解决,解决日期,完成日期,已完成,已解決,해결됨,해결일,완료일,완료",
    ),
    (Field::Done, "due complete", "due complete,is completed,is complete,✓,✔,☑,✅"),
    (
        Field::Progress,
        "progress",
        "progress,task progress,percent complete,percent done,completion,complete in %,fortschritt,avancement,progreso,avance,progresso,avanzamento,voortgang,прогресс,postęp,進捗,進捗率,进度,진행률",
    ),
    (
        Field::Archived,
        "archived",
        "is archived,card archived,list archived,list closed,archiviert,archivé,archivado,arquivado",
    ),
    (
        Field::Priority,
        "priority",
        "priorität,priorité,prioriteit,priorità,приоритет,priorytet,優先度,优先级,優先順序,優先級,우선 순위",
    ),
    (
        Field::Labels,
        "labels",
        "stichwörter,stichwort,étiquettes,etiquetas,rótulos,categorias,etichette,метки,etykiety,ラベル,标签,標籤,레이블,라벨,kategorie,catégorie,categoria,категория",
    ),
    (
        Field::Labels,
        "components",
        "komponente/n,composants,componentes,componenti,componenten,компоненты,komponenty,コンポーネント,模块,组件,컴포넌트,구성 요소",
    ),
    (
        Field::Kind,
        "issue type",
        "work type,vorgangstyp,type de ticket,type de demande,tipo de incidencia,tipo de actividad,tipo de item,tipo de problema,tipo ticket,tipo di ticket,tipo di segnalazione,тип задачи,тип запроса,тип проблемы,typ zgłoszenia,課題タイプ,问题类型,事务类型,議題類型,이슈 유형",
    ),
    (Field::Group, "section", "section/column,sections,section name,bucket name"),
    (
        Field::Group,
        "project",
        "projects,projekt,projet,proyecto,projeto,progetto,проект,プロジェクト,项目,프로젝트",
    ),
    (Field::Group, "board", "board name"),
    (Field::Group, "milestone", "project milestone,meilenstein"),
    (Field::Group, "sprint", "cycle name,iteration,спринт,スプリント,冲刺,스프린트"),
    (Field::Group, "phase", "phase"),
    (
        Field::Assignee,
        "assignee",
        "members,assignee name,task owner,resource names,bearbeiter,zugewiesene person,verantwortlich,zuständig,personne assignée,responsable,attribution,persona asignada,asignado a,responsável,assegnatario,uitvoerder,toegewezen persoon,verantwoordelijke,исполнитель,ответственный,osoba przypisana,przypisany,担当者,担当,经办人,负责人,受託人,담당자",
    ),
    (
        Field::Author,
        "reporter",
        "autor,rapporteur,informador,relator,richiedente,segnalatore,melder,автор,osoba zgłaszająca,報告者,报告人,보고자",
    ),
    (
        Field::Author,
        "creator",
        "ersteller,créateur,creador,criador,creatore,maker,создатель,twórca,作成者,创建者,만든 사람",
    ),
    (
        Field::Parent,
        "parent key",
        "parent issue key,übergeordneter schlüssel,clé parent,clé du parent,clave principal,chave pai,chiave principale,ключ родителя,klucz nadrzędny,親キー,상위 키",
    ),
    (
        Field::Parent,
        "parent",
        "parent item,parent gid,parent name,übergeordnet,übergeordnete id,übergeordnete aufgabe,id du parent,id parent,tâche parente,principal,padre,id del padre,id principal,tarea principal,pai,id do pai,id pai,principale,genitore,bovenliggend,bovenliggende,bovenliggend item,родитель,родительская задача,идентификатор родителя,nadrzędny,element nadrzędny,zgłoszenie nadrzędne,親,親id,親課題,父项,父级,父级id,父任务,상위,상위 항목,상위 id",
    ),
    (
        Field::Parent,
        "epic link",
        "parent link,epic-verknüpfung,lien d'épopée,lien epic,enlace de epic,ссылка на эпик,родительская ссылка,エピックリンク,史诗链接,에픽 링크",
    ),
    (
        Field::DependsOn,
        "depends on",
        "depends,dependent on,is blocked by,waiting on,prerequisites,prerequisite,abhängig von,abhängigkeiten,blockiert durch,dépend de,dépendances,bloqué par,prédécesseurs,depende de,dependencias,bloqueado por,predecesoras,predecessoras,dipende da,dipendenze,afhankelijk van,зависит от,зависимости,zależy od,zależności,先行タスク,依存,前置任务,依赖,선행 작업",
    ),
    (
        Field::Due,
        "due date",
        "target end,finish,finish date,planned end,planned finish,fälligkeitsdatum,fällig am,frist,enddatum,date d'échéance,date limite,date de fin,fecha de vencimiento,fecha límite,fecha de fin,vencimiento,data limite,data de entrega,data de vencimento,data para ficar pronto,prazo,data di scadenza,scadenza,vervaldatum,einddatum,срок,срок исполнения,срок выполнения,termin,期限,期日,到期日,截止日期,기한,마감일",
    ),
    (
        Field::NotBefore,
        "start date",
        "start date,start,start on,start at,starts,begin date,planned start,target start,startdatum,beginn,date de début,début,fecha de inicio,inicio,data de início,data di inizio,data inizio,begindatum,дата начала,начало,data rozpoczęcia,開始日,开始日期,開始日期,시작일,시작 날짜",
    ),
    (Field::Paths, "paths", "path,file path,file paths,files,affected files"),
    (Field::Parked, "flagged", "flagged,markiert,signalé,marcado,отмечено"),
    (Field::Parked, "on hold", "on hold,hold,hold reason"),
    (Field::Parked, "blocked", "blocked,is blocked"),
    (
        Field::Created,
        "created",
        "erstellt,erstellt am,création,créé,créée,date de création,creada,creado,fecha de creación,criado,criada,data de criação,creato,creata,creati,aangemaakt,gemaakt,создано,дата создания,utworzono,utworzone,作成日,创建日期,已创建,创建时间,已建立,만듦,생성일,생성됨",
    ),
    (
        Field::Updated,
        "updated",
        // Russian Jira ends the word with a Latin o.
        "last activity date,date last activity,modified at,aktualisiert,mise à jour,mis à jour,actualizada,actualizado,atualizado,aggiornato,aggiornata,bijgewerkt,обновлено,обновленo,zaktualizowano,zaktualizowane,更新日,已更新,更新时间,업데이트,업데이트됨,변경일",
    ),
    (
        Field::Comments,
        "comment",
        "kommentar,kommentare,commentaire,commentaires,comentario,comentarios,comentar,commento,commenti,opmerking,opmerkingen,комментарий,комментарии,komentarz,コメント,评论,댓글",
    ),
];

/// Parts of Jira's "Custom field", in small letters and without accents.
pub(super) const CUSTOM_FIELD: &str = "customfield benutzerdefiniert personnalis personalizad \
    personalizzat aangepastveld пользовательскоеполе настраиваемоеполе poleniestandardowe \
    カスタムフィールド 自定义字段 自訂欄位 사용자정의필드 사용자지정필드";
